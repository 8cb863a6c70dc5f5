<#-- RETURNING. ReturningToken tells the clause from a name. -->

Command.Data KeywayReturningData() :
{
    final Command.Data data;
    final List<SqlNode> items = new ArrayList<SqlNode>();
    boolean modified = false;
    boolean old = false;
}
{
    data = KeywayData()
    (
        <RETURNING_CLAUSE>
        (
            LOOKAHEAD({ getToken(1).kind == ALL || KeywayIsAtModified() })
            ( <ALL> | <IDENTIFIER> { modified = true; } ) ( <OLD> { old = true; } | <NEW> ) <STAR>
            { return Returning.ofPartiQl(data, modified, old); }
        |   AddSelectItem(items) ( <COMMA> AddSelectItem(items) )*
            { return Returning.of(data, items); }
        )
    |   { return data; }
    )
}

JAVACODE boolean KeywayIsAtModified() {
    return getToken(1).image.equalsIgnoreCase("MODIFIED")
        && (getToken(2).kind == OLD || getToken(2).kind == NEW)
        && getToken(3).kind == STAR;
}
