<#-- ON CONFLICT and MERGE. ClauseTokens makes the token <ON_CONFLICT>. -->

<#-- Whether the next token is this word. A word that is read in this way need not be a keyword. -->
JAVACODE boolean KeywayIsAtWord(String word) {
    return getToken(1).kind == IDENTIFIER && getToken(1).image.equalsIgnoreCase(word);
}

JAVACODE void KeywayExpectWord(String word) {
    if (!KeywayIsAtWord(word)) {
        throw new ParseException(token, new int[][] {{0}}, new String[] {word});
    }
    getNextToken();
}

Command.Data KeywayInsertOrConflict() :
{
    final SqlNode insert;
    SqlIdentifier alias = null;
    final SqlIdentifier table;
}
{
    (
        LOOKAHEAD(
            <INSERT> <INTO> CompoundIdentifier()
            ( <AS> | <DEFAULT_> | [ ParenthesizedSimpleIdentifierList() ] <OVERRIDING> ))
        <INSERT> <INTO> table = CompoundIdentifier() [ <AS> alias = SimpleIdentifier() ]
        insert = KeywayInsertedRows(table)
    |   insert = SqlInsert()
    )
    (
        <ON_CONFLICT>
        {
            return KeywayIsAtWord("DUPLICATE")
                ? KeywayOnDuplicateKey((SqlInsert) insert, alias)
                : KeywayOnConflict((SqlInsert) insert, alias);
        }
    |   { return new Command.Insert((SqlInsert) insert); }
    )
}

SqlInsert KeywayInsertedRows(SqlIdentifier table) :
{
    SqlNodeList columns = null;
    boolean overrides = false;
    final SqlNode source;
}
{
    <DEFAULT_> <VALUES>
    {
        source = SqlStdOperatorTable.VALUES.createCall(getPos(), SqlStdOperatorTable.ROW.createCall(getPos()));
        return new SqlInsert(getPos(), SqlNodeList.EMPTY, table, source, SqlNodeList.EMPTY);
    }
|   [ LOOKAHEAD(2) columns = ParenthesizedSimpleIdentifierList() ]
    [ <OVERRIDING> <SYSTEM> <VALUE> { overrides = true; } ]
    source = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    {
        return overrides
            ? new OverridingInsert(getPos(), table, source, columns)
            : new SqlInsert(getPos(), SqlNodeList.EMPTY, table, source, columns);
    }
}

Command.Data KeywayOnConflict(SqlInsert insert, SqlIdentifier alias) :
{
    List<Name> columns = Collections.<Name>emptyList();
    Name constraint = null;
    final List<Command.Assignment> assignments = new ArrayList<Command.Assignment>();
    SqlNode where = null;
}
{
    KeywayExpectWord("CONFLICT")
    [ columns = KeywayNames() | <ON> <CONSTRAINT> constraint = KeywayName() ]
    KeywayExpectWord("DO")
    (
        KeywayUpdateSet(assignments) [ where = Where() ]
    |   { KeywayExpectWord("NOTHING"); }
    )
    { return new Command.OnConflict(insert, alias, columns, constraint, assignments, where); }
}

<#-- MySQL's spelling, which jOOQ sends to a database that it does not know. -->
Command.Data KeywayOnDuplicateKey(SqlInsert insert, SqlIdentifier alias) :
{
    final List<Command.Assignment> assignments = new ArrayList<Command.Assignment>();
}
{
    <IDENTIFIER> <KEY> <UPDATE> KeywayAssignment(assignments) ( <COMMA> KeywayAssignment(assignments) )*
    { return new Command.OnConflict(insert, alias, Collections.<Name>emptyList(), null, assignments, null); }
}

void KeywayUpdateSet(List<Command.Assignment> assignments) :
{
}
{
    <UPDATE> <SET> KeywayAssignment(assignments) ( <COMMA> KeywayAssignment(assignments) )*
}

Command.Data KeywayMerge() :
{
    final SqlIdentifier table;
    SqlIdentifier alias = null;
    final SqlNode source;
    final SqlNode on;
    final List<Command.When> clauses = new ArrayList<Command.When>();
}
{
    <MERGE> <INTO> table = CompoundIdentifier() [ [ <AS> ] alias = SimpleIdentifier() ]
    <USING> source = TableRef() <ON> on = Expression(ExprContext.ACCEPT_SUB_QUERY)
    ( <WHEN> { clauses.add(KeywayWhen(table)); } )+
    { return new Command.Merge(table, alias, source, on, clauses); }
}

Command.When KeywayWhen(SqlIdentifier table) :
{
    SqlNode condition = null;
    final List<Command.Assignment> assignments = new ArrayList<Command.Assignment>();
    SqlNodeList columns = null;
    final SqlNode values;
}
{
    <MATCHED> [ <AND> condition = Expression(ExprContext.ACCEPT_SUB_QUERY) ] <THEN>
    (
        KeywayUpdateSet(assignments) { return new Command.When(true, condition, assignments, false, null); }
    |   <DELETE> { return new Command.When(true, condition, assignments, true, null); }
    |   { KeywayDoNothing(); return new Command.When(true, condition, assignments, false, null); }
    )
|
    <NOT> <MATCHED>
    [
        <BY>
        (
            <SOURCE> { throw Refusals.notMatchedBySource(); }
        |   { KeywayExpectWord("TARGET"); }
        )
    ]
    [ <AND> condition = Expression(ExprContext.ACCEPT_SUB_QUERY) ] <THEN>
    (
        <INSERT> [ columns = ParenthesizedSimpleIdentifierList() ]
        (
            <DEFAULT_> <VALUES>
            {
                columns = SqlNodeList.EMPTY;
                values = SqlNodeList.EMPTY;
            }
        |   <VALUES> values = ParenthesizedQueryOrCommaListWithDefault(ExprContext.ACCEPT_SUB_QUERY)
        )
        {
            return new Command.When(false, condition, assignments, false,
                new SqlInsert(getPos(), SqlNodeList.EMPTY, table, values, columns));
        }
    |   { KeywayDoNothing(); return new Command.When(false, condition, assignments, false, null); }
    )
}

JAVACODE void KeywayDoNothing() {
    if (!KeywayIsAtWord("DO")) {
        throw new ParseException(token, new int[][] {{0}, {1}, {2}, {3}},
            new String[] {"UPDATE", "DELETE", "INSERT", "DO NOTHING"});
    }
    getNextToken();
    KeywayExpectWord("NOTHING");
}
