CREATE TABLE kinds (id INT PRIMARY KEY, name VARCHAR);
CREATE TABLE pets (
  id INT PRIMARY KEY,
  size VARCHAR(6) CHECK (size IN ('SMALL', 'LARGE')),
  legs INT DEFAULT 4,
  tails INT,
  kind INT REFERENCES kinds,
  CONSTRAINT balanced CHECK (legs >= tails AND legs BETWEEN 0 AND 8)
);
> warning Foreign key pets_kind_fkey of pets is recorded, and not enforced

-- A CHECK fails only when it is false, so NULL passes.
INSERT INTO pets (id, size, tails, kind) VALUES (1, 'SMALL', 1, 99);
INSERT INTO pets (id) VALUES (2);
INSERT INTO pets (id, size) VALUES (3, 'HUGE');
> error 23514 pets_size_check
> error 23514 HUGE
UPDATE pets SET legs = legs + 5 WHERE id = 1;
> error 23514 balanced
UPDATE pets SET tails = 5 WHERE id = 1;
> error 23514 balanced
UPSERT INTO pets (id, legs) VALUES (1, -1);
> error 23514 balanced
INSERT INTO pets (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET size = 'TINY';
> error 23514 pets_size_check
MERGE INTO pets USING (VALUES (7)) AS v(id) ON pets.id = v.id WHEN NOT MATCHED THEN INSERT (id, legs) VALUES (v.id, 100);
> error 23514 balanced
INSERT INTO pets VALUE {'id': 3, 'size': 'HUGE'};
> error 23514 pets_size_check
! restart
INSERT INTO pets (id, size) VALUES (3, 'HUGE');
> error 23514 pets_size_check
SELECT id, legs FROM pets;
| 1 | 4
| 2 | 4

ALTER TABLE pets ADD CONSTRAINT tailless CHECK (tails = 0);
> error 23514 tails
ALTER TABLE pets ADD CHECK (id > (SELECT MAX(id) FROM kinds));
> error 0A000 CHECK
ALTER TABLE pets ADD CHECK (RAND() < 2);
> error 0A000 CHECK
ALTER TABLE pets ADD CHECK (legs + 1);
> error 42000

SELECT constraint_name, constraint_type, enforced FROM information_schema.table_constraints WHERE table_name = 'pets';
| pets_pkey | PRIMARY KEY | YES
| balanced | CHECK | YES
| pets_size_check | CHECK | YES
| pets_kind_fkey | FOREIGN KEY | NO
SELECT constraint_name, unique_constraint_name, delete_rule FROM information_schema.referential_constraints;
| pets_kind_fkey | kinds_pkey | NO ACTION
SELECT check_clause FROM information_schema.check_constraints WHERE constraint_name = 'pets_size_check';
| size IN ('SMALL', 'LARGE')
SELECT column_name, position_in_unique_constraint FROM information_schema.key_column_usage WHERE table_name = 'pets';
| id | NULL
| kind | 1

ALTER TABLE pets DROP CONSTRAINT pets_size_check;
INSERT INTO pets (id, size) VALUES (3, 'HUGE');

-- An action would be a promise to change rows, so it is refused.
ALTER TABLE pets ADD FOREIGN KEY (legs) REFERENCES kinds (id) ON DELETE CASCADE;
> error 0A000 ON DELETE
ALTER TABLE pets ADD FOREIGN KEY (legs) REFERENCES kinds (id) ON UPDATE SET NULL;
> error 0A000 ON UPDATE
ALTER TABLE pets ADD FOREIGN KEY (legs) REFERENCES nope;
> error 42S02 nope
ALTER TABLE pets ADD FOREIGN KEY (legs, tails) REFERENCES kinds;
> error 42000 as many columns
DROP TABLE kinds;
> error 2BP01 pets_kind_fkey
DROP TABLE kinds CASCADE;
SELECT COUNT(*) FROM information_schema.referential_constraints;
| 0
SELECT COUNT(*) FROM pets;
| 3
