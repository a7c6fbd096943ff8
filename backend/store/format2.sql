-- Format 2.

ALTER TABLE servers ADD COLUMN watch TEXT NOT NULL DEFAULT '{}'; -- JSON: what restarts it

-- What a server listed before its latest change.
CREATE TABLE earlier_lists (
  server      TEXT NOT NULL,
  kind        TEXT NOT NULL,
  replaced_at INTEGER NOT NULL,
  entries     TEXT NOT NULL,
  PRIMARY KEY (server, kind)
) STRICT;
