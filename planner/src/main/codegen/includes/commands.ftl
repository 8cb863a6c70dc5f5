<#-- Keyway's statements, apart from DDL. Queries and expressions are Calcite's. -->

Command KeywayCommandEof(Source source) :
{
    final Command command;
}
{
    (
        command = KeywayExplain()
    |   LOOKAHEAD(2) <SHOW> <CREATE> ( <TABLE> | <VIEW> )
        { command = new Command.ShowCreate(KeywayTableName()); }
    |   command = KeywaySet()
    |   LOOKAHEAD(2) command = KeywayImport()
    |   LOOKAHEAD({ getToken(1).kind == EXPORT }) command = KeywayExport()
    |   LOOKAHEAD(2) <BACKUP> <TO> { command = new Command.Backup(SimpleStringLiteral()); }
    |   <RESET> <USAGE> { command = new Command.ResetUsage(); }
    |   <VERIFY> { command = new Command.Verify(); }
    |   <BEGIN> [ <TRANSACTION> | <WORK> ] { command = Command.Transaction.BEGIN; }
    |   LOOKAHEAD(2) <START> <TRANSACTION> { command = Command.Transaction.BEGIN; }
    |   <COMMIT> [ <WORK> ] { command = Command.Transaction.COMMIT; }
    |   <ROLLBACK> [ <WORK> ] { command = Command.Transaction.ROLLBACK; }
    |   command = KeywayDefinition(source)
    |   command = KeywayReturningData()
    )
    ( <SEMICOLON> )* <EOF>
    { return command; }
}

Command KeywayExplain() :
{
    boolean analyze = false;
    Command.Explain.Form form = Command.Explain.Form.STEPS;
}
{
    <EXPLAIN>
    (
        <#-- No statement starts with a name, so REQUESTS need not be a keyword. -->
        LOOKAHEAD({ getToken(1).kind == IDENTIFIER && getToken(1).image.equalsIgnoreCase("REQUESTS") })
        <IDENTIFIER> { form = Command.Explain.Form.REQUESTS; }
    |
        [ <ANALYZE> { analyze = true; } ]
        [ <PLAN> <FOR> { form = Command.Explain.Form.TEXT; } ]
    )
    { return new Command.Explain(KeywayReturningData(), analyze, form); }
}

<#-- NameTokens turns "( EXPLAIN" into "( SELECT <EXPLAIN_SUBQUERY> EXPLAIN", since the grammar has no hook in FROM. -->
SqlNode KeywayExplainSubquery() :
{
    final Span s;
    final int firstParameter = nDynamicParams;
}
{
    <EXPLAIN_SUBQUERY> { s = span(); } KeywayExplain()
    {
        if (getToken(1).kind != RPAREN) {
            jj_consume_token(RPAREN);
        }
        return new ExplainSubquery(firstParameter, s.end(this));
    }
}

Command.Data KeywayData() :
{
    final Command.Data data;
}
{
    data = KeywayInsertOrConflict() { return data; }
|   data = KeywayMerge() { return data; }
|   data = KeywayUpdate() { return data; }
|   data = KeywayDelete() { return data; }
|   LOOKAHEAD(1) data = KeywayConditionCheck() { return data; }
|   data = KeywayQuery() { return data; }
}

<#-- Unlike Calcite's, UPDATE and DELETE take a hint after their first word, as SELECT does. -->
void KeywayHints(List<SqlNode> hints) :
{
}
{
    [ <HINT_BEG> AddHint(hints) ( <COMMA> AddHint(hints) )* <COMMENT_END> ]
}

Command.Data KeywayUpdate() :
{
    final List<SqlNode> hints = new ArrayList<SqlNode>();
    final List<Command.Assignment> assignments = new ArrayList<Command.Assignment>();
    final List<Command.Path> removals = new ArrayList<Command.Path>();
    int clauses = 0;
    final SqlIdentifier table;
    SqlIdentifier alias = null;
    SqlNode where = null;
}
{
    <UPDATE> KeywayHints(hints) table = CompoundIdentifier() KeywayHints(hints)
    [ LOOKAHEAD({ KeywayIsAtUpdateAlias() }) [ <AS> ] alias = SimpleIdentifier() ]
    (
        (
            <SET> KeywayAssignment(assignments) ( <COMMA> KeywayAssignment(assignments) )*
        |   <REMOVE> { removals.add(KeywayPath()); } ( <COMMA> { removals.add(KeywayPath()); } )*
        )
        { clauses++; }
    )+
    [ where = Where() ]
    {
        return new Command.Update(
            new Command.Target(table, alias, hints, where), assignments, removals, clauses);
    }
}

<#-- REMOVE is an alias only if SET follows it. -->
JAVACODE boolean KeywayIsAtUpdateAlias() {
    int next = getToken(1).kind;
    return next == REMOVE ? getToken(2).kind == SET : next != SET;
}

void KeywayAssignment(List<Command.Assignment> assignments) :
{
    final Command.Path path;
    final SqlNode value;
}
{
    path = KeywayPath() <EQ>
    ( value = Default() | value = Expression(ExprContext.ACCEPT_SUB_QUERY) )
    { assignments.add(new Command.Assignment(path, value)); }
}

Command.Path KeywayPath() :
{
    final SqlIdentifier column;
    final List<SqlNode> path = new ArrayList<SqlNode>();
}
{
    column = CompoundIdentifier()
    (
        <LBRACKET>
        (   <UNSIGNED_INTEGER_LITERAL> { path.add(SqlLiteral.createExactNumeric(token.image, getPos())); }
        |   { path.add(SqlLiteral.createCharString(SimpleStringLiteral(), getPos())); }
        )
        <RBRACKET>
        ( <DOT> { path.add(SimpleIdentifier()); } )*
    )*
    { return new Command.Path(column, path); }
}

Command.Data KeywayDelete() :
{
    final List<SqlNode> hints = new ArrayList<SqlNode>();
    final SqlIdentifier table;
    SqlIdentifier alias = null;
    SqlNode where = null;
}
{
    <DELETE> KeywayHints(hints) <FROM> table = CompoundIdentifier() KeywayHints(hints)
    [ [ <AS> ] alias = SimpleIdentifier() ]
    [ where = Where() ]
    { return new Command.Delete(new Command.Target(table, alias, hints, where)); }
}

Command KeywaySet() :
{
    final Name name;
}
{
    <SET> name = KeywayName() ( <EQ> | <TO> )
    { return new Command.Set(name.text(), KeywayOptionValue()); }
}

Command KeywayImport() :
{
    final String path;
    Name into = null;
}
{
    <IMPORT> <FROM> path = SimpleStringLiteral()
    [ <INTO> into = KeywayTableName() ]
    { return new Command.Import(path, into, KeywayWith()); }
}

Command KeywayExport() :
{
    final List<Name> names = new ArrayList<Name>();
    Name name;
    final SqlNode source;
}
{
    <EXPORT>
    (
        LOOKAHEAD(1) <SCHEMA>
        [
            name = KeywayTableName() { names.add(name); }
            ( <COMMA> name = KeywayTableName() { names.add(name); } )*
        ]
        { return new Command.ExportSchema(names, KeywayDestination()); }
    |   <LPAREN> source = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) <RPAREN>
        { return new Command.ExportItems(new Command.Query(source), KeywayDestination()); }
    |   [ <TABLE> ] source = CompoundIdentifier()
        { return new Command.ExportItems(new Command.Contents((SqlIdentifier) source), KeywayDestination()); }
    )
}

Command.Destination KeywayDestination() :
{
    final String path;
}
{
    <TO> path = SimpleStringLiteral() { return new Command.Destination(path, KeywayWith()); }
}

Map<String, String> KeywayWith() :
{
    final Map<String, String> given;
}
{
    <WITH> given = KeywayOptions() { return given; }
|   { return Collections.<String, String>emptyMap(); }
}

Map<String, String> KeywayOptions() :
{
    final Map<String, String> given = new LinkedHashMap<String, String>();
}
{
    <LPAREN> KeywayOption(given) ( <COMMA> KeywayOption(given) )* <RPAREN>
    { return given; }
}

void KeywayOption(Map<String, String> given) :
{
    final Name name;
}
{
    name = KeywayName() <EQ>
    { given.put(name.text().toLowerCase(Locale.ROOT), KeywayOptionValue()); }
}

String KeywayOptionValue() :
{
    final String value;
    final Name name;
}
{
    value = SimpleStringLiteral() { return value; }
|   ( <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> | <TRUE> | <FALSE> | <DEFAULT_> | <NONE> | <ROWS> | <UNIQUE> )
    { return token.image; }
|   <NULL> { return ""; }
|   name = KeywayName() { return name.text(); }
}

Name KeywayName() :
{
    final SqlIdentifier id;
}
{
    id = SimpleIdentifier() { return Name.last(id); }
}

Name KeywayTableName() :
{
    final SqlIdentifier id;
}
{
    id = CompoundIdentifier() { return Name.inPublic(id); }
}

List<Name> KeywayNames() :
{
    final List<Name> names = new ArrayList<Name>();
}
{
    <LPAREN> { names.add(KeywayName()); } ( <COMMA> { names.add(KeywayName()); } )* <RPAREN>
    { return names; }
}

void KeywayInfixCast(List<Object> list, ExprContext exprContext, Span s) :
{
}
{
    <INFIX_CAST>
    {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(SqlLibraryOperators.INFIX_CAST, getPos()));
        list.add(DataType());
    }
}
