<#-- ALTER TABLE, in PostgreSQL's spellings and H2's. -->

Definition KeywayAlterTable(Source source) :
{
    final boolean ifExists;
    final Name table;
    final List<Alteration> actions = new ArrayList<Alteration>();
}
{
    <TABLE> ifExists = KeywayIfExists() [ <ONLY> ] table = KeywayTableName()
    { actions.add(KeywayAlteration(source)); } ( <COMMA> { actions.add(KeywayAlteration(source)); } )*
    { return new Definition.AlterTable(table, ifExists, actions); }
}

Definition KeywayRenameTable() :
{
    final Name table;
}
{
    <RENAME> <TABLE> table = KeywayTableName() <TO>
    { return new Definition.AlterTable(table, new Alteration.RenameTable(KeywayTableName())); }
}

Alteration KeywayAlteration(Source source) :
{
    final Name name;
}
{
    <ADD> { return KeywayAddition(source); }
|   <DROP> { return KeywayRemoval(); }
|   <ALTER> [ <COLUMN> ] name = KeywayName() { return KeywayAlterColumn(source, name); }
|   <SET> { return new Alteration.SetOptions(KeywayOptions()); }
|   <RENAME>
    (
        <TO> { return new Alteration.RenameTable(KeywayTableName()); }
    |   [ <COLUMN> ] name = KeywayName() <TO> { return new Alteration.RenameColumn(name, KeywayName()); }
    )
}

Alteration KeywayAddition(Source source) :
{
    final Index.Kind kind;
    final Name name;
    final boolean ifNotExists;
    final Detail detail;
}
{
    LOOKAHEAD(2) kind = KeywayIndexKind() <INDEX> name = KeywayName()
    { return new Alteration.AddIndex(KeywayIndex(name, kind)); }
|   <CONSTRAINT> ifNotExists = KeywayIfNotExists() name = KeywayName()
    { return new Alteration.AddDetail(KeywayTableConstraint(source, name), ifNotExists); }
|   detail = KeywayTableConstraint(source, null) { return new Alteration.AddDetail(detail, false); }
|   [ <COLUMN> ] ifNotExists = KeywayIfNotExists()
    { return new Alteration.AddColumn(KeywayColumn(source), ifNotExists); }
}

Alteration KeywayRemoval() :
{
    final boolean ifExists;
    final Name name;
}
{
    <CONSTRAINT> ifExists = KeywayIfExists() name = KeywayName()
    { return new Alteration.DropConstraint(name, ifExists, KeywayCascade()); }
|   <PRIMARY> <KEY> { return new Alteration.DropConstraint(null, false, KeywayCascade()); }
|   [ <COLUMN> ] ifExists = KeywayIfExists() name = KeywayName()
    { return new Alteration.DropColumn(name, ifExists, KeywayCascade()); }
}

Alteration KeywayAlterColumn(Source source, Name column) :
{
}
{
    LOOKAHEAD({
        getToken(1).kind == RESTART
            || (getToken(1).kind == SET && (getToken(2).kind == GENERATED || KeywayIsAtSequenceOption(2)))
    })
    { return KeywayAlterIdentity(column); }
|   <ADD> { return new Alteration.AddDetail(KeywayIdentity(column), false); }
|   <SET>
    (
        <DEFAULT_> { return new Alteration.SetDefault(column, KeywayExpressionText(source)); }
    |   <NOT> <NULL> { return new Alteration.SetNullable(column, false); }
    |   <NULL> { return new Alteration.SetNullable(column, true); }
    |   <DATA> <TYPE> { return KeywaySetType(source, column); }
    )
|   <DROP>
    (
        <DEFAULT_> { return new Alteration.SetDefault(column, null); }
    |   <NOT> <NULL> { return new Alteration.SetNullable(column, true); }
    |   <IDENTITY> { return new Alteration.DropIdentity(column, KeywayIfExists()); }
    )
|   <RENAME> <TO> { return new Alteration.RenameColumn(column, KeywayName()); }
|   [ <TYPE> ] { return KeywaySetType(source, column); }
}

Alteration KeywaySetType(Source source, Name column) :
{
    final SqlDataTypeSpec type;
    String using = null;
}
{
    type = DataType() [ <USING> using = KeywayExpressionText(source) ]
    { return new Alteration.SetType(column, TypeNames.columnType(type), using); }
}
