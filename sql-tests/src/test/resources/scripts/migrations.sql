CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(5), age VARCHAR, city VARCHAR, spare INT CHECK (spare > 0), GLOBAL INDEX by_city (city));
INSERT INTO people (id, name, age, city) VALUES (1, 'ann', '30', 'Oslo');
INSERT INTO people (id, age, city) VALUES (2, '41', 'Rome');

-- Changes that leave every item as it is work on both stores.
ALTER TABLE people ALTER COLUMN name SET DATA TYPE VARCHAR(50), ALTER name SET DEFAULT 'nobody';
ALTER TABLE people ALTER COLUMN id TYPE BIGINT;
INSERT INTO people (id, city) VALUES (5000000000, 'Rome');
SELECT name FROM people WHERE id = 5000000000;
| nobody
ALTER TABLE people ALTER COLUMN name TYPE VARCHAR(3);
> error 22001 nobody
ALTER TABLE people ALTER COLUMN name SET NOT NULL;
> error 23502 name
UPDATE people SET name = 'bob' WHERE id = 2;
ALTER TABLE people ALTER COLUMN name SET NOT NULL, ALTER COLUMN name DROP DEFAULT;
INSERT INTO people (id) VALUES (3);
> error 23502 name
ALTER TABLE people ALTER COLUMN name DROP NOT NULL;
INSERT INTO people (id) VALUES (3);
ALTER TABLE people ALTER COLUMN id DROP NOT NULL;
> error 2BP01 primary key
ALTER TABLE people RENAME COLUMN spare TO rank;
UPDATE people SET rank = 0 WHERE id = 1;
> error 23514 rank
ALTER TABLE people RENAME COLUMN rank TO name;
> error 42S21 name
COMMENT ON TABLE people IS 'Who''s who';
COMMENT ON COLUMN public.people.age IS 'In years';
! restart
SHOW CREATE TABLE people;
| CREATE TABLE people (\n  id BIGINT,\n  name VARCHAR(50),\n  age VARCHAR COMMENT 'In years',\n  city VARCHAR,\n  rank INTEGER,\n  PRIMARY KEY (id),\n  CONSTRAINT people_spare_check CHECK (rank > 0),\n  GLOBAL INDEX by_city (city)\n) COMMENT 'Who''s who'

@ dynamodb
ALTER TABLE people RENAME TO persons;
> error 0A000 DynamoDB cannot rename
ALTER TABLE people RENAME COLUMN name TO label;
> error 0A000 Add a new column, fill it with UPDATE
ALTER TABLE people RENAME COLUMN city TO town;
> error 0A000 Drop the index
ALTER TABLE people ALTER COLUMN age TYPE INT;
> error 0A000 cannot convert column age
SELECT name, age FROM people WHERE id = 1;
| ann | 30

@ embedded
-- A statement's steps stand or fall together.
ALTER TABLE people ADD COLUMN extra INT DEFAULT 1, ALTER COLUMN city TYPE INT;
> error 22018 is not a number
SELECT extra FROM people;
> error 42S22 extra
ALTER TABLE people ALTER COLUMN age TYPE INT USING CAST(age AS INT) + 1;
ALTER TABLE people RENAME COLUMN city TO town;
ALTER TABLE people RENAME COLUMN id TO person;
CREATE TABLE pets (id INT PRIMARY KEY, owner BIGINT REFERENCES people, tag VARCHAR UNIQUE);
INSERT INTO pets VALUES (1, 1, '7');
ALTER TABLE people RENAME TO persons;
ALTER TABLE pets ALTER COLUMN tag TYPE INT;
! restart
SELECT person, age FROM persons WHERE town = 'Oslo';
> plan QUERY persons.by_city
| 1 | 31
SELECT * FROM people;
> error 42S02 people
SHOW CREATE TABLE pets;
| CREATE TABLE pets (\n  id INTEGER,\n  owner BIGINT,\n  tag INTEGER,\n  PRIMARY KEY (id),\n  CONSTRAINT pets_owner_fkey FOREIGN KEY (owner) REFERENCES persons (person),\n  CONSTRAINT pets_tag_key UNIQUE (tag)\n)
INSERT INTO pets VALUES (2, 1, 7);
> error 23505 tag

-- Keys that become equal are refused, and nothing is lost.
CREATE TABLE codes (code VARCHAR PRIMARY KEY);
INSERT INTO codes VALUES ('1'), ('01'), ('2');
ALTER TABLE codes ALTER COLUMN code TYPE INT;
> error 23505 code
DELETE FROM codes WHERE code = '01';
ALTER TABLE codes ALTER COLUMN code TYPE INT;
SELECT code + 1 FROM codes WHERE code = 2;
> plan GET codes
| 3

CREATE VIEW ages AS SELECT age FROM persons;
ALTER TABLE persons RENAME COLUMN age TO years;
> error 2BP01 ages
ALTER TABLE persons RENAME TO folk;
> error 2BP01 ages
SELECT COUNT(*) FROM persons;
| 4
@
