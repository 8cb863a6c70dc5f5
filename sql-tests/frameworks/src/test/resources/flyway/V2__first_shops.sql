INSERT INTO shops (name) VALUES ('North; upstairs'), ('South');
ALTER TABLE shops ADD COLUMN visits INTEGER DEFAULT 0 NOT NULL;
