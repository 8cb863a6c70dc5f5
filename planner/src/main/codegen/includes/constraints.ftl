<#-- Constraints and comments. -->

Detail KeywayTableConstraint(Source source, Name name) :
{
    final List<Name> columns;
    final Detail detail;
}
{
    (
        <PRIMARY> <KEY> { detail = new Detail.PrimaryKey(name, KeywayKeyParts()); }
    |   <UNIQUE> KeywayNullsDistinct() { detail = new Detail.Unique(name, KeywayKeyParts(), false); }
    |   detail = KeywayCheck(source, name)
    |   <FOREIGN> <KEY> columns = KeywayNames() detail = KeywayReferences(name, columns)
    )
    KeywayEnforcement(detail)
    { return detail; }
}

Detail KeywayColumnConstraint(Source source, Name name, Name column) :
{
    final List<Name> columns = Collections.singletonList(new Name(column.text(), true));
    final Detail detail;
}
{
    (
        <PRIMARY> <KEY> { detail = new Detail.PrimaryKey(name, columns); }
    |   <UNIQUE> KeywayNullsDistinct() { detail = new Detail.Unique(name, columns, false); }
    |   detail = KeywayCheck(source, name)
    |   detail = KeywayReferences(name, columns)
    )
    KeywayEnforcement(detail)
    { return detail; }
}

Detail KeywayCheck(Source source, Name name) :
{
    final String sql;
}
{
    <CHECK> <LPAREN> sql = KeywayExpressionText(source) <RPAREN>
    { return new Detail.Check(name, sql); }
}

String KeywayExpressionText(Source source) :
{
    final Token first = getToken(1);
}
{
    Expression(ExprContext.ACCEPT_SUB_QUERY) { return KeywayTextFrom(source, first); }
}

Detail KeywayReferences(Name name, List<Name> columns) :
{
    final Name table;
    List<Name> referenced = Collections.<Name>emptyList();
}
{
    <REFERENCES> table = KeywayTableName() [ referenced = KeywayNames() ]
    [ <MATCH> ( <SIMPLE> | <FULL> ) ]
    (
        <ON> ( <DELETE> | <UPDATE> )
        (
            <NO> <ACTION>
        |   <RESTRICT>
        |   ( <CASCADE> | <SET> ( <NULL> | <DEFAULT_> ) ) { throw Refusals.referentialAction(); }
        )
    )*
    { return new Detail.ForeignKey(name, columns, table, referenced); }
}

void KeywayNullsDistinct() :
{
}
{
    [ <NULLS> [ <NOT> { throw Refusals.nullsNotDistinct(); } ] <DISTINCT> ]
}

<#-- When a constraint is checked. VALID and ENFORCED are not keywords. -->
void KeywayEnforcement(Detail constraint) :
{
}
{
    (
        LOOKAHEAD(2) <NOT>
        ( <DEFERRABLE> | <IDENTIFIER> { Refusals.unlessForeignKey(constraint, "NOT " + token.image); } )
    |   <DEFERRABLE> { Refusals.unlessForeignKey(constraint, "DEFERRABLE"); }
    |   <INITIALLY>
        ( <IMMEDIATE> | <DEFERRED> { Refusals.unlessForeignKey(constraint, "INITIALLY DEFERRED"); } )
    )*
}

List<Name> KeywayKeyParts() :
{
    final List<Name> names = new ArrayList<Name>();
}
{
    <LPAREN> { names.add(KeywayKeyPart()); } ( <COMMA> { names.add(KeywayKeyPart()); } )* <RPAREN>
    { return names; }
}

Definition KeywayCreateUniqueIndex() :
{
    final boolean ifNotExists;
    Name name = null;
    final Name table;
    final List<Name> columns;
}
{
    <UNIQUE> <INDEX> ifNotExists = KeywayIfNotExists() [ name = KeywayTableName() ]
    table = KeywayIndexedTable() columns = KeywayKeyParts() KeywayNullsDistinct()
    [ <WHERE> { throw Refusals.partialIndex(); } ]
    {
        return new Definition.AlterTable(
            table, new Alteration.AddDetail(new Detail.Unique(name, columns, true), ifNotExists));
    }
}

Definition KeywayCommentOn() :
{
    final SqlIdentifier id;
    Name table = null;
    Name column = null;
    String text = null;
}
{
    <COMMENT> <ON>
    (
        <TABLE> table = KeywayTableName()
    |   <COLUMN> id = CompoundIdentifier() { table = Name.tableOf(id); column = Name.last(id); }
    |   { throw Refusals.commentOnOther(); }
    )
    <IS> ( <NULL> | text = SimpleStringLiteral() )
    {
        return new Definition.AlterTable(
            table, new Alteration.AddDetail(new Detail.Comment(column, text), false));
    }
}

Detail KeywayComment(Name column) :
{
}
{
    <COMMENT> [ <EQ> ] { return new Detail.Comment(column, SimpleStringLiteral()); }
}
