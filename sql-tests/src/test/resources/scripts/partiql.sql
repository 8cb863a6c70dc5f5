-- PartiQL's forms, on a table that declares little more than its keys.
CREATE TABLE "Books" ("Shelf" VARCHAR, "Title" VARCHAR, "Genre" VARCHAR, "Year" INTEGER, note VARCHAR, state VARCHAR DEFAULT 'in',
  PRIMARY KEY ("Shelf", "Title"), GLOBAL INDEX "By-Genre" ("Genre") INCLUDE (note));

INSERT INTO "Books" value {'Shelf' : 'a','Title' : 'Emma', 'Genre': 'novel', 'Year': 1815, 'note': NULL,
  'Copies': 3, 'Tags': <<'old', 'long'>>, 'Sizes':<<1,2.5,-3>>, 'Log': [1, 'two', NULL, [TRUE], <<7>>],
  'Lent': {'To': {'Names': ['ann', 'bob']}, 'Until': NULL, 'Empty': {}}};
> count 1
INSERT INTO "Books" VALUE {'Shelf': ?, 'Title': ?, 'Genre': 'novel', 'note': ?, 'Copies': ?, 'Log': [?, ?], 'Tags': <<?>>, 'state': 'out'};
> params 'a', 'Ulysses', 'torn', 1.5, '[1]', NULL, '?'
> count 1
INSERT INTO Books VALUES {'Shelf': 'b', 'Title': 'Odes'}, {'Shelf': 'c', 'Title': 'Atlas', 'Year': '1570'};
> count 2
INSERT INTO Books VALUE {'Shelf': 'b', 'Title': 'Odes'};
> error 23505
UPSERT INTO Books VALUE {'Shelf': 'b', 'Title': 'Odes', 'Genre': 'verse'};
> count 1

-- A declared column converts its value and has its default. Any other attribute keeps its own type.
SELECT Title, Year, state, Copies, Log, attribute_type(Log), attribute_type(Tags), attribute_type(Sizes) FROM Books;
| Emma | 1815 | in | 3 | [1,"two",null,[true],[7]] | L | SS | NS
| Ulysses | NULL | out | 1.5 | ["[1]",null] | L | SS | NULL
| Odes | NULL | in | NULL | NULL | NULL | NULL | NULL
| Atlas | 1570 | in | NULL | NULL | NULL | NULL | NULL
> no warning
SELECT Lent.To.Names[1], Log[3][0], attribute_type(Log[4]), size("Tags") FROM Books WHERE Lent."To".Names[0] >= 'ann' AND contains("Tags", 'old');
| bob | true | NS | 2
SELECT attribute_type(<<0x01>>), <<1, 1.0, 1e0>>, [DATE '2024-05-06', -0.50], {};
| BS | [1] | ["2024-05-06",-0.5] | {}
SELECT Copys FROM Books;
> error 42S22 There is no column Copys

-- Statements that differ only in their literals share a plan, and each gets its own answer.
SELECT Title FROM Books WHERE Lent = {'To': {'Names': ['ann', 'bob']}, 'Until': NULL, 'Empty': {}} OR [-1] = [1];
| Emma
SELECT Title FROM Books WHERE Lent = {'By': {'Names': ['ann', 'bob']}, 'Until': NULL, 'Empty': {}} OR [-2] = [1];
SELECT Title FROM Books WHERE Lent = {'a': [1, <<2>>], 'b': NULL};
> filter Lent = {'a': [1, <<2>>], 'b': NULL}
SELECT Title FROM Books WHERE Lent['Until'] IS NOT MISSING;
| Emma
SELECT Title FROM Books WHERE Lent['Since'] IS NOT MISSING;

-- IN with brackets is IN, so it gives keys.
SELECT Title FROM "Books" WHERE Shelf IN ['a', 'c'] ORDER BY Shelf DESC, Title DESC;
> plan QUERY Books
| Atlas
| Ulysses
| Emma
SELECT Title FROM "Books" WHERE Shelf IN ['b', 'x'] ORDER BY Shelf DESC, Title DESC;
| Odes
SELECT Title FROM "Books" WHERE "Genre" in[?, ?] AND Title NOT IN /* not this */ ['Emma'];
> params 'novel', 'verse'
> plan QUERY Books.By-Genre
| Ulysses
| Odes
SELECT Title FROM Books WHERE Copies IN <<3, 4>> OR NOT Year IN [1815];
| Emma
| Atlas
SELECT Title, note FROM "Books"."By-Genre" WHERE "Genre" = 'novel' AND note IS NOT MISSING;
> plan QUERY Books.By-Genre
| Emma | NULL
| Ulysses | torn

-- An attribute of the NULL type is NULL, and is not missing.
SELECT Title, note IS NULL, note IS MISSING, note is not missing, attribute_type(note, 'NULL'), attribute_type(note) IS NULL FROM Books;
| Emma | true | false | true | true | false
| Ulysses | false | false | true | false | false
| Odes | true | true | false | false | true
| Atlas | true | true | false | false | true
SELECT Title FROM Books WHERE Genre = 'novel' AND NOT note IS MISSING;
> plan QUERY Books.By-Genre
> no fetches
> filter NOT note IS MISSING
| Emma
| Ulysses
SELECT Title FROM Books WHERE note IS MISSING AND Year IS NOT MISSING AND Genre IS MISSING;
| Atlas
SELECT Lent.Until IS MISSING, Lent['Since'] IS MISSING, Log[2] IS MISSING, Log[9] IS MISSING, Lent.Until.x IS MISSING, _item.note IS MISSING, attribute_type(Log[2], 'NULL') FROM Books WHERE Title = 'Emma';
| false | true | false | true | true | false | true
SELECT Title FROM Books WHERE Shelf = 'b' AND "Awards" is MISSING;
> warning declares no column Awards
| Odes
SELECT COALESCE(attribute_type(note), 'none'), COUNT(*) FROM Books GROUP BY attribute_type(note) ORDER BY 2, COALESCE(attribute_type(note), 'none') DESC;
| S | 1
| 'NULL' | 1
| none | 2

-- That holds through views, subqueries, joins and unions.
CREATE VIEW notes AS SELECT Title AS book, note AS remark, _item.Lent.Until AS due, note IS MISSING AS blank, [Year, 0] AS years FROM Books WHERE Shelf IN ['a', 'b'];
SELECT book, due IS MISSING, blank, years FROM notes WHERE remark IS NOT MISSING;
| Emma | false | false | [1815,0]
| Ulysses | true | false | [null,0]
SELECT n.book, b.Title FROM notes n JOIN Books b ON b.Title = n.book AND n.remark IS NOT MISSING AND b.Year IS NOT MISSING JOIN Books c ON c.Title = b.Title WHERE c.note IS NOT MISSING;
| Emma | Emma
SELECT b.Title, o.note IS MISSING FROM Books b LEFT JOIN Books o ON o.Title = b.Title AND o.Year > 1600 WHERE b.Shelf = 'a';
| Emma | false
| Ulysses | true
SELECT t FROM (SELECT Title t, note n FROM Books UNION ALL SELECT 'none', NULL UNION ALL (SELECT book, remark FROM notes ORDER BY book LIMIT 1)) WHERE n IS NOT MISSING;
| Emma
| Ulysses
| Emma
SELECT Title FROM Books WHERE Title IN (SELECT book FROM notes WHERE remark IS MISSING);
| Odes
SELECT Title, tag FROM Books b, UNNEST(b.Tags) AS u (tag) WHERE note IS NOT MISSING AND note IS NULL;
| Emma | old
| Emma | long
SELECT Title FROM Books b WHERE EXISTS (SELECT 1 FROM notes WHERE b.note IS MISSING);
> error 0A000 Test it in that query

-- SET and REMOVE repeat, in any order. Every value is worked out from the item as it was.
UPDATE "Books"
SET Copies=Copies + 10
SET Prize={'Years':[2001, 1999]}
SET Log = LIST_APPEND(Log, [Copies, <<'x', 'x'>>])
REMOVE Lent.Empty
SET Tags = set_add(Tags, <<'new', 'old'>>), Sizes = SET_DELETE( Sizes, <<2.50, 7>>)
WHERE Shelf='a' AND Title='Emma';
> plan GET Books
> count 1
> warning declares no column Prize
SELECT Copies, Prize, Log[5], Log[6], Lent.Empty IS MISSING, Tags = <<'new', 'long', 'old'>>, <<-3, 1>>=Sizes FROM Books WHERE Title = 'Emma';
| 13 | {"Years":[2001,1999]} | 3 | ["x"] | true | true | true
UPDATE Books SET Prize.Years = list_append([?], Prize.Years) SET Prize.Kind = ? WHERE Shelf = ? AND Title = ?;
> params 1990, '{"a": 1}', 'a', 'Emma'
> count 1
SELECT Prize.Years, attribute_type(Prize.Kind) FROM Books WHERE Title = 'Emma';
| [1990,2001,1999] | S

-- Positions are those of the list before the statement.
UPDATE Books REMOVE Log[0], Log[1] REMOVE Log[3][0] SET Log[2] = 'was null' SET Log[20] = 'last' REMOVE Log[7], Log[4], Nothing.here, note WHERE Shelf = 'a' AND Title = 'Emma';
SELECT Log, note IS MISSING FROM Books WHERE Title = 'Emma';
| ["was null",[],3,["x"],"last"] | true

-- A missing list or set counts as empty, and a set that is emptied goes.
UPDATE Books SET Fans = set_add(Fans, <<'ann'>>) SET Loans = list_append(Loans, [1]) SET Sizes = set_delete(Sizes, <<1, -3>>) SET Tags = set_add(Tags, NULL)
  WHERE Shelf = 'a' AND Title = 'Emma' AND Lost IS MISSING;
> count 1
SELECT Fans, Loans, Sizes IS MISSING, size(Tags) FROM Books WHERE Title = 'Emma';
| ["ann"] | [1] | true | 3
SELECT list_append(Loans, ?), size(set_add(Tags, ?)), set_delete(Fans, ?) FROM Books WHERE Title = 'Emma';
> params '[2, {"a": 3}]', '["new", "newer"]', '[]'
| [1,2,{"a":3}] | 4 | ["ann"]
UPDATE Books REMOVE Genre WHERE Shelf = 'a' AND Title = 'Emma';
> writes Books, Books.By-Genre
SELECT Title FROM Books."By-Genre";
| Ulysses
| Odes

-- Without the whole key, a name that is not known must be quoted: a typo would match every item.
DELETE FROM Books WHERE Shelf IN ['a'] AND Lots IS MISSING;
> error 42S22 a write may read it as "Lots"
UPDATE Books SET Lots = 1 WHERE Shelf = 'a' AND Title = 'Emma';
> error 42S22 write _item.Lots

-- EXISTS is a statement that fails unless an item matches.
EXISTS(SELECT * FROM "Books" WHERE Shelf = 'b' AND Title = 'Odes' AND Lost IS MISSING);
> plan GET Books
> count 1
EXISTS (SELECT * FROM "Books" WHERE Shelf = 'b' AND Title = 'Odes' AND Genre IS MISSING);
> error 23514 no item of Books

-- Bad input changes nothing.
UPDATE Books SET Tags = set_add(Tags, <<1>>) WHERE Title = 'Emma';
> error 22000 two sets of one type
UPDATE Books SET Tags = set_add(Tags, 'x') WHERE Title = 'Emma';
> error 22000 takes sets
UPDATE Books SET Tags = list_append(Tags, ['x']) WHERE Title = 'Emma';
> error 22000 is a set
UPDATE Books SET Tags = <<>> WHERE Title = 'Emma';
> error 22000 cannot be empty
UPDATE Books SET Tags = <<'a', 1>> WHERE Title = 'Emma';
> error 22000 cannot be a set
UPDATE Books SET note = ['x'] WHERE Title = 'Emma';
> error 22018 note is a VARCHAR
UPDATE Books SET Copies = 1 SET Copies = 2;
> error 42000 given twice
UPDATE Books SET Prize = {} REMOVE Prize.Years;
> error 42000 overlap
UPDATE Books REMOVE Title;
> error 23502 primary key
INSERT INTO Books VALUE {'Shelf': 'z', 'title': 'in another case'};
> error 23502 Title
INSERT INTO Books VALUE {'Shelf': 'z', 'Title': 'x', 'Title': 'y'};
> error 22000 'Title' twice
INSERT INTO Books VALUE {'Shelf': 'z', 'Title': 'x', 'note': {'a': 1}};
> error 22018 note is a VARCHAR
INSERT INTO Books VALUE {"Shelf": "z"};
> error 42601 single quotes
INSERT INTO Books (_item) VALUES ([1]);
> error 22000 must be a map
SELECT <<1, 2;
> error 42601 unexpected ;
SELECT [1, 2);
> error 42601 unexpected )
SELECT COUNT(*), SUM(Copies), SUM(size(Tags)) FROM Books;
| 4 | 14.5 | 4

-- The new words are still names, and brackets after an operand are still subscripts and shifts.
CREATE TABLE remove (missing INTEGER PRIMARY KEY, remove JSON, value JSON DEFAULT {'n': [1]});
INSERT INTO remove (missing, remove) VALUE (1, [5, 6]);
UPDATE remove remove SET remove = remove.value SET missing = missing << 2 WHERE NOT missing IS MISSING;
UPDATE remove REMOVE remove.value;
SELECT missing missing, remove['n'][0] remove, value[0], ARRAY[7][1], {fn ABS(-1)}, {d '2024-01-02'} FROM remove AS missing WHERE missing IS NOT MISSING;
| 4 | 1 | NULL | 7 | 1 | 2024-01-02
