-- Constraints have names, on a column or on the table, in any order with DEFAULT and NOT NULL.
CREATE TABLE owners (
  id INT CONSTRAINT id_given NOT NULL CONSTRAINT pk_owners PRIMARY KEY NOT DEFERRABLE UNIQUE,
  comment VARCHAR DEFAULT 'none' NOT NULL,
  rename VARCHAR NULL,
  CONSTRAINT uq_owner UNIQUE (id, comment DESC)
);
CREATE UNIQUE INDEX ON public.owners USING btree (rename ASC, id);
CREATE UNIQUE INDEX IF NOT EXISTS public.owners_rename_id_idx ON owners (id);
ALTER TABLE IF EXISTS ONLY owners ADD UNIQUE (id), ADD UNIQUE NULLS DISTINCT (id);
! restart
SHOW CREATE TABLE owners;
| CREATE TABLE owners (\n  id INTEGER,\n  comment VARCHAR NOT NULL DEFAULT 'none',\n  rename VARCHAR,\n  CONSTRAINT pk_owners PRIMARY KEY (id),\n  CONSTRAINT uq_owner UNIQUE (id, comment),\n  UNIQUE INDEX owners_rename_id_idx (rename, id),\n  CONSTRAINT owners_id_key UNIQUE (id),\n  CONSTRAINT owners_id_key1 UNIQUE (id)\n)
ALTER TABLE owners ADD CONSTRAINT UQ_OWNER UNIQUE (id);
> error 42710 already has a constraint UQ_OWNER
ALTER TABLE owners ADD CONSTRAINT IF NOT EXISTS UQ_OWNER UNIQUE (id);
ALTER TABLE owners ADD UNIQUE (id, id);
> error 42000 lists id twice
ALTER TABLE owners ADD UNIQUE (id, nope);
> error 42S22 nope
ALTER TABLE owners DROP CONSTRAINT uq_ownr;
> error 42704 uq_owner
ALTER TABLE owners DROP CONSTRAINT IF EXISTS uq_ownr, DROP CONSTRAINT owners_id_key, DROP CONSTRAINT OWNERS_ID_KEY1;
DROP INDEX public.owners_rename_id_idx;
DROP INDEX owners_rename_id_idx IF EXISTS;
-- A column takes its constraints with it.
ALTER TABLE owners DROP COLUMN comment, DROP IF EXISTS nope;
SHOW CREATE TABLE owners;
| CREATE TABLE owners (\n  id INTEGER,\n  rename VARCHAR,\n  CONSTRAINT pk_owners PRIMARY KEY (id)\n)

-- What cannot be honoured is refused.
ALTER TABLE owners ADD UNIQUE (id) DEFERRABLE;
> error 0A000 Only a foreign key can be DEFERRABLE
ALTER TABLE owners ADD UNIQUE NULLS NOT DISTINCT (id);
> error 0A000 NULLS NOT DISTINCT
CREATE UNIQUE INDEX ON owners (LOWER(rename));
> error 0A000 not expressions
CREATE UNIQUE INDEX ON owners (rename) WHERE id > 0;
> error 0A000 cannot have a WHERE
CREATE INDEX ON owners USING gin (rename);
> error 0A000 no index method gin

-- An index without a name is given one, once.
@ embedded moto
CREATE INDEX ON owners (rename DESC NULLS LAST);
CREATE INDEX ON owners (rename);
> warning already has such an index, owners_rename_idx
SELECT index_name FROM sys.indexes WHERE kind = 'GSI';
| owners_rename_idx
@

ALTER TABLE IF EXISTS nope ADD x INT;
ALTER INDEX IF EXISTS nope SET (keys_together = true);
ALTER TABLE owners ADD COLUMN IF NOT EXISTS RENAME INT;
DROP TABLE nope IF EXISTS;
DROP TABLE owners IF EXISTS CASCADE CONSTRAINTS;
SELECT * FROM owners;
> error 42S02 owners
