<#-- The clauses that can end a query. ClauseTokens makes their first tokens. -->

Command.Query KeywayQuery() :
{
    final SqlNode query;
    List<SqlNode> after = null;
    List<Name> locked = null;
}
{
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    [
        <START_AFTER> <AFTER> <LPAREN> { after = new ArrayList<SqlNode>(); } KeywayElements(after) <RPAREN>
    ]
    [ <LOCK_CLAUSE> locked = KeywayLockedTables() ]
    { return new Command.Query(query, after, locked); }
}

<#-- No row is ever held, so every strength and every way of waiting means the same. -->
List<Name> KeywayLockedTables() :
{
    final List<Name> names = new ArrayList<Name>();
}
{
    (
        <READ> <ONLY> { return null; }
    |   [ <NO> <KEY> ] <UPDATE>
    |   [ <KEY> ] KeywayExpectWord("SHARE")
    )
    [ <OF> { names.add(Name.of(CompoundIdentifier(), 0)); } ( <COMMA> { names.add(Name.of(CompoundIdentifier(), 0)); } )* ]
    KeywayWaitPolicy()
    { return names; }
}

JAVACODE void KeywayWaitPolicy() {
    if (KeywayIsAtWord("NOWAIT")) {
        getNextToken();
    } else if (KeywayIsAtWord("WAIT")) {
        getNextToken();
        UnsignedNumericLiteral();
    } else if (getToken(1).kind == SKIP_) {
        getNextToken();
        KeywayExpectWord("LOCKED");
    }
}
