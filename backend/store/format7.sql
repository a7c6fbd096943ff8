-- Format 7.

CREATE TABLE models (
  name          TEXT PRIMARY KEY,
  api           TEXT NOT NULL,
  model_id      TEXT NOT NULL,
  definition    TEXT NOT NULL, -- its URL and its key, written as a server's are
  sealed        BLOB,
  sealed_prints BLOB
) STRICT;
CREATE TRIGGER model_added AFTER INSERT ON models BEGIN
  UPDATE settings SET value = value + 1 WHERE key = 'secrets version';
END;

CREATE TABLE chats (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  title      TEXT NOT NULL,
  setup      TEXT NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE chat_entries (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  chat_id  INTEGER NOT NULL,
  entry    TEXT NOT NULL,
  words    TEXT NOT NULL, -- in lower case, for searching
  exchange BLOB           -- gzip, since each request repeats the chat so far
) STRICT;
CREATE INDEX entries_by_chat ON chat_entries (chat_id);
CREATE TRIGGER chat_deleted AFTER DELETE ON chats BEGIN
  DELETE FROM chat_entries WHERE chat_id = old.id;
END;
