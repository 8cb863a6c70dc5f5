CREATE TABLE stock (sku VARCHAR PRIMARY KEY, n INTEGER NOT NULL, note VARCHAR DEFAULT 'new', conflict INTEGER,
  GLOBAL INDEX by_n (n));
INSERT INTO stock (sku, n, _item) VALUES ('a', 1, {'colour': 'red'});

INSERT INTO stock (sku, n) VALUES ('a', 5) ON CONFLICT DO NOTHING;
> plan GET stock
> count 0

INSERT INTO stock (sku, n) VALUES ('b', 2), ('a', 5), ('b', 3) ON CONFLICT (sku) DO NOTHING;
> count 1

-- The columns that SET leaves out are kept, and so are attributes that have no column.
INSERT INTO stock (sku, n, note) VALUES (?, ?, 'again') ON CONFLICT (SKU) DO UPDATE SET n = stock.n + excluded.n;
> params 'a', 10
> count 1

SELECT sku, n, note, _item.colour FROM stock;
| a | 11 | new | red
| b | 2 | new | NULL

INSERT INTO stock AS s (sku, n) VALUES ('a', 1), ('b', 7), ('c', 3)
  ON CONFLICT ON CONSTRAINT stock_pkey DO UPDATE SET n = EXCLUDED.n, note = s.note || '/' || excluded.note WHERE s.n < excluded.n;
> plan GET stock
> writes stock, stock.by_n
> count 2

SELECT sku, n, note FROM stock;
| a | 11 | new
| b | 7 | new/new
| c | 3 | new

-- A row that the statement has inserted or updated cannot be hit again, but one that it left alone can.
INSERT INTO stock (sku, n) VALUES ('a', 1), ('a', 2) ON CONFLICT (sku) DO UPDATE SET n = excluded.n;
> error 21000 second time
INSERT INTO stock (sku, n) VALUES ('x', 1), ('x', 2) ON CONFLICT (sku) DO UPDATE SET n = excluded.n WHERE FALSE;
> error 21000
INSERT INTO stock (sku, n) VALUES ('a', 1), ('a', 20) ON CONFLICT (sku) DO UPDATE SET n = excluded.n WHERE excluded.n > 5;
> count 1

-- SET is evaluated only for the rows that it changes.
INSERT INTO stock (sku, n) VALUES ('d', 0), ('c', 0) ON CONFLICT (sku) DO UPDATE SET n = 1 / excluded.n WHERE excluded.n <> 0;
> count 1

INSERT INTO stock (sku, n) SELECT sku, n FROM stock WHERE sku = 'c'
  ON CONFLICT (sku) DO UPDATE SET n = (SELECT MAX(o.n) FROM stock o WHERE o.n > excluded.n), note = DEFAULT;
> count 1
INSERT INTO stock (sku, n) SELECT 'd', 4 ON CONFLICT (sku) DO UPDATE SET sku = 'e', conflict = 1 WHERE stock.note IS NOT MISSING;
> count 1
INSERT INTO stock (sku, n) VALUES ('e', 4) ON CONFLICT (sku) DO UPDATE SET sku = 'a';
> error 23505

SELECT a.sku, a.n FROM stock a JOIN (VALUES (1)) v (x) ON conflict = x;
| e | 0

SELECT sku, n FROM stock;
| a | 20
| b | 7
| c | 20
| e | 0

INSERT INTO stock (sku) VALUES ('a') ON CONFLICT DO NOTHING;
> error 23502
INSERT INTO stock (sku, n) VALUES (NULL, 1) ON CONFLICT DO NOTHING;
> error 23502
INSERT INTO stock (sku, n) VALUES ('a', 1) ON CONFLICT (sku) DO UPDATE SET n = NULL;
> error 23502
INSERT INTO stock (sku, n) VALUES ('a', 1) ON CONFLICT (sku) DO UPDATE SET n = n + 1;
> error 42702
INSERT INTO stock (sku, n) VALUES ('a', 1) ON CONFLICT (n) DO NOTHING;
> error 42000 neither the primary key
INSERT INTO stock (sku, n) VALUES ('a', 1) ON CONFLICT ON CONSTRAINT other DO NOTHING;
> error 42000 stock_pkey
INSERT INTO stock (sku, n) VALUES ('a', 1) ON CONFLICT DO UPDATE SET n = stock.n RETURNING n;
| 20
INSERT INTO stock (sku, n) VALUES ('a', 1) ON CONFLICT (sku) DO NOTHIN;
> error 42601 NOTHING
UPSERT INTO stock (sku, n) VALUES ('a', 1) ON CONFLICT DO NOTHING;
> error 42000 Write INSERT

CREATE TABLE hits (page VARCHAR, day DATE, n BIGINT, PRIMARY KEY (page, day));
INSERT INTO hits VALUES ('/', '2024-03-01', 1) ON CONFLICT (day, page) DO UPDATE SET n = hits.n + 1;
INSERT INTO hits VALUES ('/', '2024-03-01', 1), ('/', '2024-03-02', 1) ON CONFLICT (day, page) DO UPDATE SET n = hits.n + 1;
> count 2

! begin
INSERT INTO hits VALUES ('/b', '2024-03-01', 1) ON CONFLICT (page, day) DO UPDATE SET n = hits.n + 1;
INSERT INTO hits VALUES ('/b', '2024-03-01', 1) ON CONFLICT (page, day) DO UPDATE SET n = hits.n + 1;
! commit

SELECT * FROM hits;
| / | 2024-03-01 | 2
| / | 2024-03-02 | 1
| /b | 2024-03-01 | 2

SELECT operation FROM (EXPLAIN REQUESTS INSERT INTO hits VALUES ('/', '2024-03-01', 1) ON CONFLICT (page, day) DO UPDATE SET n = 0) ORDER BY step;
| BatchGetItem
| PutItem
| UpdateItem

-- Nothing conflicts in a table that has no key.
CREATE TABLE notes (text VARCHAR);
INSERT INTO notes VALUES ('a'), ('a') ON CONFLICT DO NOTHING;
> count 2
