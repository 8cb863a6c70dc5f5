CREATE TABLE words (id INTEGER PRIMARY KEY, timestamp INTEGER, date INTEGER, time INTEGER, user VARCHAR, value INTEGER, status INTEGER, name INTEGER, year INTEGER, count INTEGER, size INTEGER, map INTEGER, index INTEGER, key INTEGER);

INSERT INTO words VALUES (0, 1, 2, 3, 'me', 4, 5, 6, 7, 8, 9, 10, 11, 12);

SELECT user, timestamp + date + time + value + status + name + year + count + size + map + index + key FROM words;
| me | 78

SELECT "timestamp" FROM PUBLIC.WORDS WHERE "size" = 9;
| 1

CREATE TABLE "stage.web-shop" ("x-y" VARCHAR PRIMARY KEY, x_y INTEGER, "x.y" INTEGER, "itemNo" INTEGER, "itemno" INTEGER);

INSERT INTO "stage.web-shop" VALUES ('k', 1, 2, 3, 4);

SELECT X_Y, "x.y", itemNo, itemno FROM "stage.web-shop" WHERE "x-y" = 'k';
> plan GET stage.web-shop
| 1 | 2 | 3 | 4

SELECT ITEMNO FROM "stage.web-shop";
> error 42702

SELECT "X_Y" FROM "stage.web-shop";
> error 42S22 X_Y

-- After a bracket, value is a name too.
SELECT (value + 1) * 2 FROM words WHERE (value IS NOT NULL);
| 10

-- A view keeps a column whose name holds a line break.
CREATE TABLE broken_names (id INTEGER PRIMARY KEY, U&"a\000Ab" INTEGER);

INSERT INTO broken_names VALUES (1, 2);

CREATE VIEW all_broken AS SELECT * FROM broken_names;

SELECT U&"a\000Ab" FROM all_broken;
| 2

-- A dollar sign is part of a name, after a dot too.
CREATE TABLE dollars (id INTEGER PRIMARY KEY, Outer$Inner_id INTEGER);

INSERT INTO dollars VALUES (1, 1), (2, 5);

SELECT a.id, 9-b.Outer$Inner_id FROM dollars a JOIN dollars b ON a.id=b.Outer$Inner_id;
| 1 | 8
