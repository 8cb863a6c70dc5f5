-- Forms whose plain evaluation would compare every row with every other.
CREATE TABLE lefts (id INT PRIMARY KEY, n INT, tag VARCHAR);
CREATE TABLE rights (id INT PRIMARY KEY, n INT, tag VARCHAR);
INSERT INTO lefts VALUES (1, 10, 'x'), (2, 20, 'y'), (3, NULL, 'x'), (4, 40, NULL);
INSERT INTO rights VALUES (1, 10, 'x'), (2, 30, 'y'), (3, NULL, 'z');

SELECT a.id, b.id FROM lefts a JOIN rights b ON a.n IS NOT DISTINCT FROM b.n ORDER BY 1;
| 1 | 1
| 3 | 3

SELECT a.id, b.id FROM lefts a LEFT JOIN rights b ON a.n IS NOT DISTINCT FROM b.n AND a.tag = b.tag ORDER BY 1;
| 1 | 1
| 2 | NULL
| 3 | NULL
| 4 | NULL

SELECT id FROM lefts a WHERE EXISTS (SELECT 1 FROM rights b WHERE b.n > a.n) ORDER BY 1;
| 1
| 2

SELECT id FROM lefts a WHERE NOT EXISTS (SELECT 1 FROM rights b WHERE b.n <= a.n - 10) ORDER BY 1;
| 1
| 3

-- A NULL among the values leaves ALL unknown at best, and SOME unknown at worst.
SELECT id, n > ALL (SELECT n FROM rights b), n > SOME (SELECT n FROM rights b), n > ALL (SELECT n FROM rights b WHERE id < 3), n > ALL (SELECT n FROM rights b WHERE id > 9) FROM lefts a ORDER BY 1;
| 1 | false | NULL | false | true
| 2 | false | true | false | true
| 3 | NULL | NULL | NULL | true
| 4 | NULL | true | true | true

-- The key in each side of an OR is the key of the join.
SELECT a.id FROM lefts a, rights b WHERE (a.id = b.id AND a.tag = 'x' AND b.n = 10) OR (a.id = b.id AND a.tag = 'y' AND b.n = 30) ORDER BY 1;
| 1
| 2

SELECT a.id, b.id FROM lefts a LEFT JOIN rights b ON a.id = b.id WHERE (a.tag = 'x' AND b.n IS NULL) OR (a.n = 40 AND b.id IS NULL) ORDER BY 1;
| 3 | 3
| 4 | NULL

SELECT date('1995-03-15'), DATE(TIMESTAMP '1995-03-15 10:00:00') + INTERVAL '1' DAY, date(NULL);
| 1995-03-15 | 1995-03-16 | NULL
