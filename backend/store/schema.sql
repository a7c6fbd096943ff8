-- Format 1. Rows name their server, so history outlives a server's removal and
-- covers servers that were never saved.

CREATE TABLE servers (
  id          INTEGER PRIMARY KEY,
  name        TEXT NOT NULL UNIQUE,
  definition  TEXT NOT NULL, -- JSON, with masks in place of hidden values
  sealed      BLOB,          -- those values
  unapproved  INTEGER NOT NULL,
  probe_harms INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE lists (
  server   TEXT NOT NULL,
  kind     TEXT NOT NULL,
  digest   TEXT NOT NULL,
  warnings TEXT NOT NULL,
  entries  TEXT NOT NULL,
  PRIMARY KEY (server, kind)
) STRICT;

CREATE TABLE calls (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  server      TEXT NOT NULL,
  source      TEXT NOT NULL,
  method      TEXT NOT NULL,
  name        TEXT NOT NULL,
  outcome     TEXT NOT NULL,
  started_at  INTEGER NOT NULL, -- microseconds, like every time here
  duration    INTEGER NOT NULL DEFAULT 0,
  size        INTEGER NOT NULL DEFAULT 0,
  owner       INTEGER,          -- the process that makes it, until it ends
  reply_frame INTEGER NOT NULL DEFAULT 0,
  reply_path  TEXT NOT NULL DEFAULT '',
  as_task     INTEGER NOT NULL,
  pinned      INTEGER NOT NULL DEFAULT 0,
  indexed     INTEGER NOT NULL DEFAULT 0, -- call_words has it as it now is
  failure     TEXT,
  meta        TEXT NOT NULL DEFAULT '',
  arguments   TEXT NOT NULL     -- last, so that lists never read past it
) STRICT;
CREATE INDEX calls_by_server ON calls (server);
CREATE INDEX calls_by_name ON calls (server, name);
CREATE INDEX calls_unfinished ON calls (owner) WHERE owner IS NOT NULL;
CREATE INDEX calls_pinned ON calls (id) WHERE pinned;
CREATE INDEX calls_unindexed ON calls (id) WHERE NOT indexed;

-- Go splits the text into words; the tokenizer only finds the spaces.
CREATE VIRTUAL TABLE call_words USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'ascii');
CREATE VIRTUAL TABLE call_vocabulary USING fts5vocab (call_words, instance);
CREATE TRIGGER call_changed AFTER UPDATE OF server, name, arguments, outcome ON calls WHEN old.indexed BEGIN
  UPDATE calls SET indexed = 0 WHERE id = new.id;
END;

-- Turns a span of time into a span of ids. A recording's calls arrive out of order.
CREATE TABLE call_hours (
  hour     INTEGER PRIMARY KEY,
  first_id INTEGER NOT NULL,
  last_id  INTEGER NOT NULL
) STRICT;
CREATE TRIGGER call_added AFTER INSERT ON calls BEGIN
  INSERT INTO call_hours VALUES (new.started_at / 3600000000, new.id, new.id) ON CONFLICT (hour) DO UPDATE SET last_id = new.id;
END;

CREATE TABLE frames (
  id        INTEGER PRIMARY KEY AUTOINCREMENT,
  server    TEXT NOT NULL,
  call_id   INTEGER NOT NULL, -- 0 outside any call
  at        INTEGER NOT NULL,
  direction TEXT NOT NULL,
  kind      TEXT NOT NULL,
  method    TEXT NOT NULL,
  rpc_id    TEXT NOT NULL,
  latency   INTEGER NOT NULL,
  level     TEXT NOT NULL,
  summary   TEXT NOT NULL,
  size      INTEGER NOT NULL,
  file      TEXT,             -- a large body's name in bodies/
  body      TEXT NOT NULL
) STRICT;
CREATE INDEX frames_by_call ON frames (call_id) WHERE call_id != 0;
CREATE INDEX frames_by_server ON frames (server);
CREATE INDEX frames_by_file ON frames (file) WHERE file IS NOT NULL;

CREATE TABLE keys (
  id          BLOB PRIMARY KEY,
  check_value BLOB
) STRICT;

CREATE TABLE grants (
  url    TEXT PRIMARY KEY, -- a digest of it
  sealed BLOB NOT NULL     -- OAuth tokens and the client that they belong to
) STRICT;

CREATE TABLE drafts (
  server TEXT NOT NULL,
  key    TEXT NOT NULL,
  sealed INTEGER NOT NULL,
  value  BLOB NOT NULL,
  PRIMARY KEY (server, key)
) STRICT;

CREATE TABLE settings (
  key   TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;
