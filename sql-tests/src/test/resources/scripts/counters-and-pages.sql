CREATE TABLE stock (shop INT, sku VARCHAR, n SMALLINT, price DECIMAL(4, 2), note VARCHAR, PRIMARY KEY (shop, sku));
INSERT INTO stock VALUES (1, 'a', 5, 1.50, 'x');
INSERT INTO stock (shop, sku) VALUES (1, 'b');
INSERT INTO stock (shop, sku, n) VALUES (1, 'c', 32767);

-- However a sum is sent, it means what SQL says.
UPDATE stock SET n = n + 1, note = 'y' WHERE shop = 1 AND sku = 'a' RETURNING n, note;
| 6 | y
UPDATE stock SET n = n - ? WHERE shop = 1 AND sku = 'a' AND n >= ?;
> params 4, 4
> count 1
UPDATE stock SET n = n - 4 WHERE shop = 1 AND sku = 'a' AND n >= 4;
> count 0
UPDATE stock SET n = n + 1 WHERE shop = 1 AND sku = 'b';
> count 1
UPDATE stock SET n = n + 1 WHERE shop = 1 AND sku = 'none';
> count 0
UPDATE stock SET n = n + 1 WHERE shop = 1 AND sku = 'c';
> error 22003 n
UPDATE stock SET price = price + 0.005 WHERE shop = 1 AND sku = 'a';
UPDATE stock SET price = price + 99 WHERE shop = 1 AND sku = 'a';
> error 22003 price
SELECT sku, n, price FROM stock WHERE shop = 1;
| a | 2 | 1.51
| b | NULL | NULL
| c | 32767 | NULL
UPDATE stock SET n = n + NULL WHERE shop = 1 AND sku = 'a' RETURNING n;
| NULL

-- A page starts after a key, which need no longer exist. NULLs mean the first page.
SELECT sku FROM stock LIMIT 2 START AFTER (?, ?);
> params NULL, NULL
> plan SCAN stock
| a
| b
SELECT sku FROM stock LIMIT 2 START AFTER (1, 'b');
| c
DELETE FROM stock WHERE shop = 1 AND sku = 'a';
SELECT sku FROM stock WHERE n IS NULL LIMIT 2 START AFTER (1, 'a');
| b
SELECT sku FROM stock LIMIT 2 START AFTER (1, 'c');
SELECT sku FROM stock LIMIT 2 START AFTER (1);
> error 42000 (shop, sku)
SELECT sku FROM stock ORDER BY n LIMIT 2 START AFTER (1, 'a');
> error 0A000 no ORDER BY

SELECT sku, n FROM stock WHERE shop = 1 ORDER BY sku DESC LIMIT 1 FOR UPDATE;
> columns sku | n
| c | 32767
SELECT s.* FROM stock s JOIN stock t ON t.shop = s.shop AND t.sku = 'b' WHERE s.sku = 'b' FOR NO KEY UPDATE OF s NOWAIT;
| 1 | b | NULL | NULL | NULL
SELECT DISTINCT shop FROM stock FOR UPDATE;
> error 0A000 FOR UPDATE
SELECT COUNT(*) FROM stock FOR UPDATE;
> error 42000 FOR UPDATE
