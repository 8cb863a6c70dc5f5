-- UNIQUE needs transactions, which dynalite lacks.
@ embedded moto
CREATE TABLE users (id INT PRIMARY KEY, email VARCHAR UNIQUE, org INT, badge DECIMAL, note VARCHAR, UNIQUE (org, badge));
INSERT INTO users VALUES (1, 'ann@x', 1, 1, 'a'), (2, 'bob@x', 1, 2, 'b'), (3, NULL, 1, NULL, 'c'), (4, NULL, 1, NULL, 'd');
> count 4
INSERT INTO users (id, email) VALUES (5, 'ann@x');
> error 23505 email
> error 23505 ann@x
INSERT INTO users (id, org, badge) VALUES (5, 1, 2.0);
> error 23505 org
> error 23505 badge
INSERT INTO users (id, email) VALUES (5, 'new@x'), (6, 'new@x');
> error 23505 new@x
UPDATE users SET email = 'bob@x' WHERE id = 1;
> error 23505 users_email_key
UPSERT INTO users (id, email) VALUES (3, 'bob@x');
> error 23505 email
SELECT COUNT(*) FROM users;
| 4

-- Case, and the empty text, are values like any other.
INSERT INTO users (id, email) VALUES (5, 'ANN@x'), (6, '');
INSERT INTO users (id, email) VALUES (7, '');
> error 23505 email

-- A unique value finds its row without a scan.
SELECT id, note FROM users WHERE email = 'bob@x';
> step index_name = users_email_key
> no step access = SCAN
| 2 | b
SELECT id FROM users WHERE email IN ('ann@x', 'bob@x', 'nobody', NULL);
> no step access = SCAN
| 1
| 2
SELECT id FROM users WHERE org = 1 AND badge = 2;
> no step access = SCAN
| 2
SELECT id FROM users WHERE email IS NULL;
> plan SCAN users
| 3
| 4
SELECT id FROM users WHERE org = 1;
> plan SCAN users
> rows 4

-- A statement is judged by its result, so values can change places.
UPDATE users SET badge = 3 - badge WHERE badge IS NOT NULL;
> count 2
SELECT id FROM users WHERE org = 1 AND badge = 2;
| 1

-- A value is free again once its row has let go of it.
UPDATE users SET email = 'ann@y' WHERE id = 1;
DELETE FROM users WHERE id = 2;
UPSERT INTO users (id, note) VALUES (5, 'replaced');
INSERT INTO users (id, email) VALUES (7, 'ann@x'), (8, 'bob@x'), (9, 'ANN@x');
> count 3
! begin
DELETE FROM users WHERE id = 7;
INSERT INTO users (id, email) VALUES (10, 'ann@x');
SELECT id FROM users WHERE email = 'ann@x';
| 10
! rollback
! restart
SELECT id FROM users WHERE email = 'ann@x';
| 7
INSERT INTO users (id, email) VALUES (10, 'ann@x');
> error 23505 email

INSERT INTO users (id, email, note) VALUES (10, 'ann@x', 'again') ON CONFLICT (email) DO UPDATE SET note = excluded.note RETURNING id, note;
| 7 | again
INSERT INTO users (id, email) VALUES (10, 'ann@x'), (11, 'eve@x') ON CONFLICT DO NOTHING;
> count 1

INSERT INTO public.users (id, email) VALUES (12, 'eve@x') ON DUPLICATE KEY UPDATE public.users.note = public.users.email || excluded.id RETURNING id, note;
| 11 | eve@x12

-- A new constraint must hold for the rows that exist.
UPDATE users SET note = 'same' WHERE id IN (3, 4);
CREATE UNIQUE INDEX one_note ON users (note);
> error 23505 same
INSERT INTO users (id, note) VALUES (12, 'same');
DELETE FROM users WHERE id IN (4, 12);
CREATE UNIQUE INDEX one_note ON users (note);
INSERT INTO users (id, note) VALUES (12, 'same');
> error 23505 one_note
SELECT id FROM users WHERE note = 'same';
> step index_name = one_note
| 3
DROP INDEX one_note;
INSERT INTO users (id, note) VALUES (12, 'same');

-- No value outlives its table.
TRUNCATE TABLE users;
INSERT INTO users (id, email) VALUES (20, 'ann@x');
DROP TABLE users;
CREATE TABLE users (id INT PRIMARY KEY, email VARCHAR UNIQUE);
INSERT INTO users VALUES (21, 'ann@x');
SELECT table_name FROM information_schema.tables WHERE table_schema = 'public';
| users
@
