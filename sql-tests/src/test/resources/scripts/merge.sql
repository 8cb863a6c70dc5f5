CREATE TABLE items (id BIGINT PRIMARY KEY, name VARCHAR DEFAULT 'none', n INTEGER, seen TIMESTAMP);
CREATE TABLE moves (seq INTEGER PRIMARY KEY, id BIGINT, n INTEGER);
INSERT INTO items (id, name, n, _item) VALUES (1, 'one', 5, {'colour': 'red'}), (2, 'two', 3, {}), (3, 'three', 1, {});
INSERT INTO moves VALUES (1, 1, 2), (2, 2, -3), (3, 3, 0), (4, 4, 9), (5, 5, -1);

-- The first clause that fits is taken. WHEN NOT MATCHED sees only the source.
MERGE INTO items t USING moves m ON t.id = m.id
  WHEN MATCHED AND m.n = 0 THEN DO NOTHING
  WHEN MATCHED AND t.n + m.n = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET n = t.n + 4 / m.n
  WHEN NOT MATCHED AND n > 0 THEN INSERT (id, n) VALUES (id, n)
  WHEN NOT MATCHED BY TARGET THEN DO NOTHING;
> plan SCAN moves, GET items
> count 3

SELECT id, name, n, _item.colour FROM items;
| 1 | one | 7 | red
| 3 | three | 1 | NULL
| 4 | none | 9 | NULL

-- Parameters in a query, in VALUES, and in the clauses themselves.
merge into items as t using (select cast(? as bigint) id, cast(? as varchar(255)) name) as s on (t.id=s.id)
  when not matched then insert (id, name) values (s.id, s.name)
  when matched and s.name is null then delete when matched then update set name=s.name;
> params 3, NULL
> count 1
MERGE INTO items USING (VALUES (?, ?, ?), (?, ?, ?)) AS s (id, name, seen) ON items.id = s.id
  WHEN MATCHED THEN UPDATE SET items.name = s.name, seen = s.seen
  WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.name, NULL, s.seen);
> params 4, 'four', NULL, 6, NULL, '2024-03-01 10:00:00'
> count 2
merge into "public"."items" using (select 1) on "items"."id" = ?
  when matched then update set "items"."n" = ? when not matched then insert ("id", "n") values (?, ?);
> params 7, 1, 7, 2
> plan GET items
> count 1
MERGE INTO items USING (VALUES (1), (99)) s (id) ON items.id = s.id WHEN MATCHED THEN UPDATE SET id = 10, name = DEFAULT;
> plan GET items
> count 1

SELECT * FROM items;
| 10 | none | 7 | NULL
| 4 | four | 9 | NULL
| 6 | NULL | NULL | 2024-03-01 10:00:00
| 7 | none | 2 | NULL

MERGE INTO items t USING (VALUES (4, 1), (4, 2)) s (id, n) ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = s.n;
> error 21000 second time
MERGE INTO items t USING (VALUES (4, 1), (4, 2)) s (id, n) ON t.id = s.id WHEN MATCHED AND s.n = 2 THEN UPDATE SET n = s.n;
> count 1
MERGE INTO items t USING (VALUES (20), (20)) s (id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
> error 23505
MERGE INTO items t USING (VALUES (4)) s (id) ON t.id = s.id AND t.n = 0 WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
> error 23505

-- The target can be its own source, and can be matched by any condition.
MERGE INTO items t USING items ON t.n = items.n AND t.id < items.id WHEN MATCHED THEN DELETE;
> count 1
MERGE INTO items t USING moves ON t.id = moves.id WHEN MATCHED THEN DO NOTHING;
> count 0

SELECT id FROM items;
| 6
| 7
| 10

CREATE TABLE ticks (what VARCHAR DEFAULT 'tick');
MERGE INTO ticks USING (VALUES (1), (2)) s (x) ON FALSE WHEN NOT MATCHED THEN INSERT DEFAULT VALUES;
> count 2

MERGE INTO items t USING moves m ON t.id = m.id WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id);
> error 42000 the source's columns
MERGE INTO items t USING moves m ON t.id = m.id WHEN NOT MATCHED THEN INSERT (id, name) VALUES (m.id, name);
> error 42S22
MERGE INTO items t USING moves m ON t.id = m.id WHEN NOT MATCHED THEN INSERT (id, name) VALUES (m.id);
> error 21S01
MERGE INTO items t USING moves m ON t.id = m.id WHEN MATCHED THEN DELETE WHEN MATCHED AND m.n > 0 THEN DELETE;
> error 42601 no row can reach it
MERGE INTO items t USING moves m ON t.id = m.id WHEN MATCHED AND m.n THEN DELETE;
> error 42000
MERGE INTO items t USING moves m ON t.id = m.id WHEN MATCHED THEN UPDATE SET n = SUM(m.n);
> error 42000
MERGE INTO items t USING moves m ON t.id = m.id WHEN MATCHED THEN UPDATE SET n = ROW_NUMBER() OVER (ORDER BY m.n);
> error 42000 window
MERGE INTO items t USING moves m ON t.id = m.id WHEN NOT MATCHED BY SOURCE THEN DELETE;
> error 0A000 NOT EXISTS
MERGE INTO items KEY (id) VALUES (1, 'one', 1, NULL);
> error 42601 UPSERT
