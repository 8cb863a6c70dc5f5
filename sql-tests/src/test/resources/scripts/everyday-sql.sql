CREATE TABLE visits (who VARCHAR, day DATE, n INT, at TIMESTAMP, PRIMARY KEY (who, day), GLOBAL INDEX by_n (n), LOCAL INDEX by_at (who, at));
CREATE TABLE people (who VARCHAR PRIMARY KEY, age INT);
INSERT INTO visits VALUES ('a', '2024-03-01', 1, '2024-03-01 00:00:00'), ('a', '2024-03-02', 5, '2024-03-02 09:00:00'), ('b', '2024-03-01', 2, NULL);

-- Insert if absent.
INSERT INTO people SELECT 'a', 30 WHERE NOT EXISTS (SELECT 1 FROM people WHERE who = 'a');
> count 1
INSERT INTO people SELECT 'a', 31 WHERE NOT EXISTS (SELECT 1 FROM people WHERE who = 'a');
> count 0
REPLACE INTO people VALUES ('a', 31);
> error 42601 UPSERT
SELECT NOW() - INTERVAL '1 day';
> error 42601 INTERVAL '1' DAY

-- A date is its first moment: a time of day is neither cut off nor refused.
SELECT day FROM visits WHERE who = 'a' AND day >= '2024-03-01 10:00:00';
> plan QUERY visits
> no filter
| 2024-03-02

SELECT day FROM visits WHERE who = 'a' AND day < ?;
> params '2024-03-01 10:00:00'
| 2024-03-01

SELECT day FROM visits WHERE who = 'a' AND day IN (TIMESTAMP '2024-03-01 10:00:00', TIMESTAMP '2024-03-02 00:00:00');
> plan GET visits
| 2024-03-02

SELECT n FROM visits WHERE who = 'a' AND at BETWEEN DATE '2024-03-01' AND DATE '2024-03-02';
> plan QUERY visits.by_at
| 1

SELECT n, COALESCE(at, day) FROM visits WHERE day < NOW() AND (at = day OR at IS NULL);
| 1 | 2024-03-01 00:00:00
| 2 | 2024-03-01 00:00:00

SELECT INTERVAL '1' DAY;
> error 0A000 TIMESTAMPDIFF
SELECT CAST(at AS TIME WITH TIME ZONE) FROM visits;
> error 0A000 zone

-- In ORDER BY a bare name is an alias first, and a name within an expression is a column first.
SELECT SUM(n) AS n FROM visits GROUP BY who ORDER BY SUM(n) DESC;
| 6
| 2

SELECT -n AS n FROM visits ORDER BY n + 0;
| -1
| -2
| -5

SELECT -n AS n FROM visits ORDER BY n;
| -5
| -2
| -1

SELECT who, n FROM people JOIN visits USING (who) WHERE who = 'a' AND n > 1;
> no step access = SCAN
| a | 5

SELECT who FROM people NATURAL FULL JOIN visits WHERE who = 'b';
| b

SELECT n FROM visits WHERE n + ? > 5 AND at > TIMESTAMP '2024-03-05 00:00:00' - ? * INTERVAL '1' DAY;
> params 1, 3
| 5

-- An optional filter is keyed whenever it is given.
SELECT who FROM visits WHERE (? IS NULL OR n = ?) AND (? IS NULL OR who = ?);
> params 2, 2, NULL, NULL
> plan QUERY visits.by_n
| b

SELECT n FROM visits WHERE (? IS NULL OR n = ?) AND (? IS NULL OR who = ?);
> params NULL, NULL, 'b', 'b'
> plan QUERY visits
| 2

SELECT COUNT(*) FROM visits WHERE (? IS NULL OR n = ?) AND (? IS NULL OR who = ?);
> params NULL, NULL, NULL, NULL
| 3

WITH t AS (SELECT * FROM visits WHERE n = 1) SELECT /*+ NO_INDEX */ who FROM t;
> plan SCAN visits
| a

SELECT n, MAX(n) OVER w, SUM(n) OVER w, MIN(n) OVER (ORDER BY who, day ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) FROM visits WINDOW w AS (ORDER BY who, day ROWS 1 PRECEDING);
| 1 | 1 | 1 | 2
| 5 | 5 | 6 | 2
| 2 | 5 | 7 | NULL

SELECT ROUND(1.5, 100000000);
> error 22003 ROUND
SELECT LPAD('x', 2000000000, 'ab');
> error 22003 LPAD

-- A view keeps the columns that it was created with.
CREATE VIEW named (person, years) AS SELECT * FROM people;
CREATE VIEW counted AS SELECT who, COUNT(*) FROM people GROUP BY who;
ALTER TABLE people ADD city VARCHAR;
SELECT * FROM named;
> columns person | years
| a | 30

SELECT "COUNT(*)" FROM counted;
| 1
