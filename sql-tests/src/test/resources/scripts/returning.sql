CREATE TABLE notes (id INTEGER PRIMARY KEY, body VARCHAR DEFAULT 'new', n DECIMAL(6, 2), doc JSON);
CREATE TABLE marks (id INTEGER PRIMARY KEY, returning INTEGER);
INSERT INTO marks VALUES (1, 10), (2, 20);

-- The rows show what was stored: defaults are filled in, and values are converted.
INSERT INTO notes (id, n) VALUES (1, 1.005), (2, '2') RETURNING *;
> columns id | body | n | doc
> types INTEGER | VARCHAR | DECIMAL | JSON
> ordered
| 1 | new | 1.01 | NULL
| 2 | new | 2.00 | NULL

INSERT INTO notes (id, body) VALUES (?, ?) RETURNING notes.id * ? AS twice, UPPER(body) loud, 'x';
> params 3, 'c', 2
> columns twice | loud | 'x'
| 6 | C | x
INSERT INTO notes (id, body) VALUES (4, 'd') RETURNING id + 1;
| 5
INSERT INTO notes (id, body) VALUES (5, 'e') RETURNING id + 2;
| 7
INSERT INTO notes (id) SELECT id + 10 FROM marks RETURNING id;
| 11
| 12
UPSERT INTO notes (id, doc) VALUES (12, '{"a": [7]}') RETURNING doc.a[0], _item.body;
| 7 | new

UPDATE notes AS x SET n = n + 1 WHERE id = 1 RETURNING x.*, (SELECT m.returning FROM marks m WHERE m.id = x.id);
> step step ~ Return each row
| 1 | new | 2.01 | NULL | 10
UPDATE notes SET id = id + 100 WHERE id IN (4, 5) RETURNING id, body;
| 104 | d
| 105 | e
-- A subquery reads the table as it was before the statement.
UPDATE notes SET n = 50 WHERE id = 2 RETURNING n, (SELECT MAX(n) FROM notes);
| 50.00 | 2.01
UPDATE notes SET n = 0 WHERE id = 99 RETURNING id;
> columns id
DELETE FROM notes WHERE id > 100 RETURNING id, JSON_VALUE('{"p": 1}', '$.p' RETURNING INTEGER);
| 104 | 1
| 105 | 1
UPDATE notes SET n = 3 WHERE id = 3 RETURNING CASE WHEN n > 0 THEN ? ELSE ? END;
> params 'up', 'down'
| up

-- A statement that fails, in the write or in the list, writes nothing.
INSERT INTO notes (id) VALUES (20), (1) RETURNING id;
> error 23505
INSERT INTO notes (id) VALUES (20), (21) RETURNING 1 / (id - 21);
> error 22012
DELETE FROM notes RETURNING COUNT(*);
> error 42000 no aggregate
DELETE FROM notes RETURNING ROW_NUMBER() OVER (ORDER BY id);
> error 42000 window
DELETE FROM notes RETURNING nope;
> error 42S22 nope
SELECT id FROM notes;
| 1
| 2
| 3
| 11
| 12

! begin
DELETE FROM notes WHERE id = 11 RETURNING body;
| new
! rollback

-- PartiQL's forms.
UPDATE notes SET body = 'b' WHERE id = 11 RETURNING ALL OLD *;
| 11 | new | NULL | NULL
UPDATE notes SET n = 1 WHERE id = 11 RETURNING ALL NEW *;
| 11 | b | 1.00 | NULL
UPDATE notes SET n = 2 REMOVE body WHERE id = 11 RETURNING MODIFIED OLD *;
> columns n | body
| 1.00 | b
UPDATE notes SET extra = 'x' SET n = 3 WHERE id = 11 RETURNING modified new *;
> columns extra | n
| x | 3.00
DELETE FROM notes WHERE id = 11 RETURNING ALL OLD *;
> warning leaves out the attribute extra
| 11 | NULL | 3.00 | NULL
DELETE FROM notes WHERE id = 12 RETURNING ALL NEW *;
> error 0A000 ALL OLD
UPSERT INTO notes (id) VALUES (12) RETURNING ALL OLD *;
> error 0A000 ALL NEW

-- The word is still a name.
UPDATE marks SET returning = 2 * returning WHERE returning < 20 AND returning > 0 RETURNING returning;
| 20
UPDATE marks returning SET id = 3 WHERE returning.id = 2;
> count 1
INSERT INTO marks SELECT id + 5, id returning FROM marks ORDER BY returning RETURNING returning AS r;
| 1
| 3
DELETE FROM marks RETURNING *;
| 1 | 20
| 3 | 20
| 6 | 1
| 8 | 3
