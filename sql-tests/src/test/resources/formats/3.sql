-- The archive holds the folder as a close left it.
CREATE TABLE readings (
  sensor VARCHAR, seq INTEGER, level DECIMAL NOT NULL, tag VARCHAR, expires BIGINT,
  PRIMARY KEY (sensor, seq),
  LOCAL INDEX by_level (sensor, level) PROJECTION KEYS_ONLY
) WITH (read_capacity = 5, write_capacity = 7, ttl = 'expires');
INSERT INTO readings
  WITH RECURSIVE d (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM d WHERE n < 99)
  SELECT 's' || a.n, b.n, (b.n - 50) / 8.0, CASE MOD(b.n, 4) WHEN 0 THEN '' WHEN 1 THEN 't' || b.n END, NULL
  FROM d a, d b WHERE a.n < 20;
CREATE INDEX by_tag ON readings ((tag, sensor), seq) INCLUDE (level);
CREATE TABLE kinds (
  id VARBINARY, at TIMESTAMP(3), words VARCHAR(20) DEFAULT 'none', big DECIMAL, price DECIMAL(6, 2),
  ratio DOUBLE, flag BOOLEAN, day DATE, clock TIME, doc JSON, PRIMARY KEY (id, at));
INSERT INTO kinds VALUES (X'00FF', '2024-02-29 23:59:59.125', '中 😀', -1234567890123456789012345678.9012345678,
  9.5, 0.1, TRUE, '0001-01-01', '12:00:00.000000001', '{"a": [1, null, {"b": false}], "c": ""}');
INSERT INTO kinds (id, at) VALUES (X'80', '1999-12-31 00:00:00');
CREATE TABLE pairs (id INTEGER PRIMARY KEY, a VARCHAR, b VARCHAR,
  GLOBAL INDEX by_b (b, a), GLOBAL INDEX by_a (a, b) WITH (keys_together = true));
INSERT INTO pairs VALUES (1, 'a', 'b'), (2, NULL, 'b');
CREATE TABLE keyless (n INTEGER);
INSERT INTO keyless VALUES (1), (1), (NULL);
CREATE VIEW latest AS SELECT sensor, MAX(seq) AS seq FROM readings GROUP BY sensor;
DELETE FROM readings WHERE sensor = 's19';
INSERT INTO readings VALUES ('new', -1, 0, 'fresh', NULL);
CREATE SEQUENCE tickets START WITH 5 INCREMENT BY 5 MAXVALUE 1000 CYCLE;
CREATE TABLE members (
  id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 100) CONSTRAINT member_key PRIMARY KEY,
  email VARCHAR UNIQUE COMMENT 'Signs in', age INTEGER CHECK (age >= 0), token UUID, joined TIMESTAMP(3) WITH TIME ZONE,
  ticket INTEGER DEFAULT NEXT VALUE FOR tickets, pair INTEGER REFERENCES pairs) COMMENT 'Who may enter';
CREATE UNIQUE INDEX one_each ON members (joined, token);
INSERT INTO members (email, token, joined) VALUES
  ('ann', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '2024-03-01 12:00:00+02:00'), ('bob', NULL, NULL);
