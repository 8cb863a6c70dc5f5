<#-- Keyway's DDL. -->

Definition KeywayDefinition(Source source) :
{
    final Definition definition;
    boolean replace = false;
}
{
    (
        <CREATE>
        (
            definition = KeywayCreateTable(source)
        |   definition = KeywayCreateUniqueIndex()
        |   definition = KeywayCreateSequence()
        |   [ <OR> <REPLACE> { replace = true; } ]
            ( definition = KeywayCreateIndex(replace) | definition = KeywayCreateView(source, replace) )
        )
    |   <DROP> definition = KeywayDrop()
    |   <ALTER> ( definition = KeywayAlterTable(source) | definition = KeywayAlterIndex() | definition = KeywayAlterSequence() )
    |   definition = KeywayCommentOn()
    |   definition = KeywayRenameTable()
    |   definition = KeywayTruncate()
    )
    { return definition; }
}

Definition KeywayTruncate() :
{
    final Name table;
    boolean restarts = false;
}
{
    <TRUNCATE> [ <TABLE> ] table = KeywayTableName()
    [ ( <RESTART> { restarts = true; } | <CONTINUE> ) <IDENTITY> ]
    { return new Definition.Truncate(table, restarts); }
}

boolean KeywayIfNotExists() :
{
}
{
    LOOKAHEAD(2) <IF> <NOT> <EXISTS> { return true; }
|   { return false; }
}

boolean KeywayIfExists() :
{
}
{
    LOOKAHEAD(2) <IF> <EXISTS> { return true; }
|   { return false; }
}

Definition KeywayCreateTable(Source source) :
{
    final boolean ifNotExists;
    final Name name;
    final List<Definition.Element> elements = new ArrayList<Definition.Element>();
    Map<String, String> given = Collections.<String, String>emptyMap();
    String query = null;
    final Detail comment;
}
{
    <TABLE> ifNotExists = KeywayIfNotExists() name = KeywayTableName()
    (
        <LPAREN> KeywayElement(source, elements) ( <COMMA> KeywayElement(source, elements) )* <RPAREN>
        [ comment = KeywayComment(null) { elements.add(comment); } ]
        given = KeywayWith() [ query = KeywayAsQuery(source) ]
    |   [ <WITH> given = KeywayOptions() ] query = KeywayAsQuery(source)
    )
    { return new Definition.CreateTable(name, ifNotExists, elements, given, query); }
}

String KeywayAsQuery(Source source) :
{
    final Token first;
}
{
    <AS> { first = getToken(1); } OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    { return KeywayTextFrom(source, first); }
}

void KeywayElement(Source source, List<Definition.Element> elements) :
{
    final Index.Kind kind;
    final Name name;
    final Detail detail;
}
{
    <CONSTRAINT> name = KeywayName() { elements.add(KeywayTableConstraint(source, name)); }
|   LOOKAHEAD(2) <UNIQUE> <INDEX> name = KeywayName()
    { elements.add(new Detail.Unique(name, KeywayKeyParts(), true)); }
|   detail = KeywayTableConstraint(source, null) { elements.add(detail); }
|   LOOKAHEAD(2) kind = KeywayIndexKind() <INDEX> name = KeywayName()
    { elements.add(KeywayIndex(name, kind)); }
|   { elements.add(KeywayColumn(source)); }
}

Index.Kind KeywayIndexKind() :
{
}
{
    <LOCAL> { return Index.Kind.LSI; }
|   <GLOBAL> { return Index.Kind.GSI; }
}

Definition.ColumnSpec KeywayColumn(Source source) :
{
    final Name name;
    final Name column;
    final ColumnType type;
    boolean nullable = true;
    String defaultSql = null;
    final List<Detail> details = new ArrayList<Detail>();
    Name label = null;
    Detail detail;
}
{
    name = KeywayName() { column = new Name(name.text(), true); }
    (
        LOOKAHEAD({ TypeNames.serial(getToken(1).image) != null }) <IDENTIFIER>
        {
            type = TypeNames.serial(token.image);
            details.add(Detail.Identity.byDefault(column));
        }
    |   { type = TypeNames.columnType(DataType()); }
    )
    (
        [ <CONSTRAINT> label = KeywayName() ]
        (
            <NOT> <NULL> { nullable = false; }
        |   <NULL>
        |   <DEFAULT_> defaultSql = KeywayExpressionText(source)
        |   detail = KeywayColumnConstraint(source, label, name) { details.add(detail); }
        |   detail = KeywayComment(column) { details.add(detail); }
        |   detail = KeywayIdentity(column) { details.add(detail); }
        |   <AUTO_INCREMENT> { details.add(Detail.Identity.byDefault(column)); }
        )
        { label = null; }
    )*
    { return new Definition.ColumnSpec(name, type, nullable, defaultSql, details); }
}

JAVACODE String KeywayTextFrom(Source source, Token first) {
    return source.text(
        new SqlParserPos(first.beginLine, first.beginColumn, token.endLine, token.endColumn));
}

Definition.IndexSpec KeywayIndex(Name name, Index.Kind kind) :
{
    final List<Name> partitionKey;
    final List<Name> sortKey = new ArrayList<Name>();
    Projection.Type projection = Projection.Type.ALL;
    List<Name> included = Collections.<Name>emptyList();
}
{
    <LPAREN>
    ( partitionKey = KeywayKeyParts() | { partitionKey = Collections.singletonList(KeywayKeyPart()); } )
    ( <COMMA> { sortKey.add(KeywayKeyPart()); } )*
    <RPAREN>
    [
        [ <PROJECTION> ]
        (
            <ALL>
        |   <KEYS_ONLY> { projection = Projection.Type.KEYS_ONLY; }
        |   <INCLUDE> included = KeywayNames() { projection = Projection.Type.INCLUDE; }
        )
    ]
    {
        return new Definition.IndexSpec(
            name, kind, partitionKey, sortKey, projection, included, KeywayWith());
    }
}

<#-- An index is read in either direction and holds no NULL, so a stated order changes nothing. -->
Name KeywayKeyPart() :
{
    final Name name;
}
{
    name = KeywayName() [ <LPAREN> { throw Refusals.indexedExpression(); } ]
    [ <ASC> | <DESC> ] [ <NULLS> ( <FIRST> | <LAST> ) ]
    { return name; }
}

Definition KeywayCreateIndex(boolean replace) :
{
    Index.Kind kind = Index.Kind.GSI;
    final boolean ifNotExists;
    Name name = null;
    final Name table;
    final Definition.IndexSpec index;
    boolean async = false;
}
{
    [ kind = KeywayIndexKind() ]
    <INDEX> ifNotExists = KeywayIfNotExists() [ name = KeywayTableName() ]
    table = KeywayIndexedTable() index = KeywayIndex(name, kind)
    [ <WHERE> { throw Refusals.partialIndex(); } ] [ <ASYNC> { async = true; } ]
    { return new Definition.CreateIndex(table, index, replace, ifNotExists, async); }
}

Name KeywayIndexedTable() :
{
    final Name table;
}
{
    <ON> table = KeywayTableName() [ <USING> { Refusals.unlessOrdinaryMethod(KeywayName()); } ]
    { return table; }
}

Definition KeywayCreateView(Source source, boolean replace) :
{
    final boolean ifNotExists;
    final Name name;
    List<Name> columns = Collections.<Name>emptyList();
}
{
    <VIEW> ifNotExists = KeywayIfNotExists() name = KeywayTableName() [ columns = KeywayNames() ]
    { return new Definition.CreateView(name, replace, ifNotExists, columns, KeywayAsQuery(source)); }
}

Definition KeywayDrop() :
{
    final boolean ifExists;
    final Name name;
    Name table = null;
    final List<Name> names = new ArrayList<Name>();
}
{
    <TABLE> ifExists = KeywayIfExists()
    { names.add(KeywayTableName()); } ( <COMMA> { names.add(KeywayTableName()); } )*
    { return new Definition.DropTable(names, KeywayIfExists() || ifExists, KeywayCascade()); }
|   <VIEW> ifExists = KeywayIfExists() name = KeywayTableName()
    { return new Definition.DropView(name, KeywayIfExists() || ifExists, KeywayCascade()); }
|   <SEQUENCE> ifExists = KeywayIfExists() name = KeywayTableName()
    {
        Definition drop = new Definition.DropSequence(name, KeywayIfExists() || ifExists);
        KeywayCascade();
        return drop;
    }
|   <INDEX> ifExists = KeywayIfExists() name = KeywayTableName() [ <ON> table = KeywayTableName() ]
    { return new Definition.DropIndex(name, table, KeywayIfExists() || ifExists); }
}

boolean KeywayCascade() :
{
}
{
    <CASCADE> [ <CONSTRAINTS> ] { return true; }
|   [ <RESTRICT> ] { return false; }
}

Definition KeywayAlterIndex() :
{
    final boolean ifExists;
    final Name name;
    Name table = null;
}
{
    <INDEX> ifExists = KeywayIfExists() name = KeywayTableName() [ <ON> table = KeywayTableName() ] <SET>
    { return new Definition.AlterIndex(name, table, ifExists, KeywayOptions()); }
}

<#-- Type names that Calcite lacks, or knows without a length. -->
SqlTypeNameSpec KeywayTypeName() :
{
    final String name;
    int precision = -1;
    int scale = RelDataType.SCALE_NOT_SPECIFIED;
}
{
    (
        (   <IDENTIFIER> | <NUMBER> | <JSON> | <DATETIME> | <FLOAT> | <BLOB> | <CLOB> | <NCHAR> | <NCLOB> | <UUID> | <BIT>
        )
        { name = token.image; }
    |   ( <CHARACTER> | <CHAR> ) <LARGE> <OBJECT> { name = "CLOB"; }
    |   <BINARY> <LARGE> <OBJECT> { name = "BLOB"; }
    )
    [ <LPAREN> precision = UnsignedIntLiteral() [ <COMMA> scale = UnsignedIntLiteral() ] <RPAREN> ]
    { return TypeNames.spec(name, precision, scale, getPos()); }
}
