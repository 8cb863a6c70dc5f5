<#-- Sequences and identity columns. -->

Definition KeywayCreateSequence() :
{
    final boolean ifNotExists;
    final Name name;
}
{
    <SEQUENCE> ifNotExists = KeywayIfNotExists() name = KeywayTableName()
    { return new Definition.CreateSequence(name, ifNotExists, KeywaySequenceOptions()); }
}

Definition KeywayAlterSequence() :
{
    final boolean ifExists;
    final Name name;
}
{
    <SEQUENCE> ifExists = KeywayIfExists() name = KeywayTableName()
    { return new Definition.AlterSequence(name, ifExists, KeywaySequenceOptions()); }
}

List<SequenceOption> KeywaySequenceOptions() :
{
    final List<SequenceOption> given = new ArrayList<SequenceOption>();
}
{
    ( LOOKAHEAD({ KeywayIsAtSequenceOption(1) }) KeywaySequenceOption(given) [ <COMMA> ] )*
    { return given; }
}

JAVACODE boolean KeywayIsAtSequenceOption(int ahead) {
    return getToken(ahead).image.matches("(?i)AS|START|RESTART|INCREMENT|NO|(NO)?(MINVALUE|MAXVALUE|CYCLE|CACHE)");
}

void KeywaySequenceOption(List<SequenceOption> given) :
{
    final SqlDataTypeSpec type;
    Long value = null;
}
{
    <AS> type = DataType() { given.add(SequenceOption.as(TypeNames.columnType(type))); }
|   <RESTART> [ [ <WITH> ] value = KeywayWholeNumber() ]
    { given.add(new SequenceOption(SequenceOption.Kind.RESTART, value)); }
|   <START> [ <WITH> ] { given.add(new SequenceOption(SequenceOption.Kind.START, KeywayWholeNumber())); }
|   <INCREMENT> [ <BY> ] { given.add(new SequenceOption(SequenceOption.Kind.INCREMENT, KeywayWholeNumber())); }
|   <CYCLE> { given.add(new SequenceOption(SequenceOption.Kind.CYCLE, 1L)); }
|   <NO> { given.add(SequenceOption.no(getNextToken().image)); }
|   LOOKAHEAD({ getToken(1).image.regionMatches(true, 0, "NO", 0, 2) }) <IDENTIFIER>
    { given.add(SequenceOption.no(token.image.substring(2))); }
|   <MINVALUE> { given.add(new SequenceOption(SequenceOption.Kind.MINVALUE, KeywayWholeNumber())); }
|   <MAXVALUE> { given.add(new SequenceOption(SequenceOption.Kind.MAXVALUE, KeywayWholeNumber())); }
|   KeywayExpectWord("CACHE") { given.add(new SequenceOption(SequenceOption.Kind.CACHE, KeywayWholeNumber())); }
}

long KeywayWholeNumber() :
{
    String sign = "";
}
{
    [ <MINUS> { sign = "-"; } | <PLUS> ] <UNSIGNED_INTEGER_LITERAL>
    { return SequenceOption.number(sign + token.image); }
}

Detail KeywayIdentity(Name column) :
{
    final boolean always;
    List<SequenceOption> given = Collections.<SequenceOption>emptyList();
}
{
    always = KeywayGenerated() <AS>
    ( <IDENTITY> | <LPAREN> { if (true) throw Refusals.computedColumn(); } )
    [ <LPAREN> given = KeywaySequenceOptions() <RPAREN> ]
    { return new Detail.Identity(column, always, given); }
}

<#-- Whether it is ALWAYS. -->
boolean KeywayGenerated() :
{
}
{
    <GENERATED> ( <ALWAYS> { return true; } | <BY> <DEFAULT_> { return false; } )
}

Alteration KeywayAlterIdentity(Name column) :
{
    Boolean always = null;
    final List<SequenceOption> given = new ArrayList<SequenceOption>();
}
{
    (
        LOOKAHEAD({ getToken(1).kind == SET || getToken(1).kind == RESTART })
        [ <SET> ] ( always = KeywayGenerated() | KeywaySequenceOption(given) )
    )*
    { return new Alteration.AlterIdentity(column, always, given); }
}
