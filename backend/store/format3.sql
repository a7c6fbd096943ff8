-- Format 3.

-- The values behind the masks of a call, or of a frame outside any call. They go when it does.
CREATE TABLE secrets (
  call_id  INTEGER NOT NULL,
  frame_id INTEGER NOT NULL, -- 0 within a call
  tag      TEXT NOT NULL,
  label    TEXT NOT NULL,    -- in its mask
  name     TEXT NOT NULL,    -- that it had here
  sealed   BLOB,             -- NULL where there was no key
  PRIMARY KEY (call_id, frame_id, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX secrets_by_tag ON secrets (tag);
CREATE TRIGGER call_deleted AFTER DELETE ON calls BEGIN
  DELETE FROM secrets WHERE call_id = old.id;
END;
CREATE TRIGGER frame_deleted AFTER DELETE ON frames WHEN old.call_id = 0 BEGIN
  DELETE FROM secrets WHERE call_id = 0 AND frame_id = old.id;
END;

-- The names that the user has marked secret or plain for a tool, a prompt or a template.
CREATE TABLE marks (
  server TEXT NOT NULL,
  tool   TEXT NOT NULL,
  name   TEXT NOT NULL,
  mark   TEXT NOT NULL,
  PRIMARY KEY (server, tool, name)
) STRICT, WITHOUT ROWID;

INSERT INTO settings VALUES ('mask salt', hex(randomblob(32)));
