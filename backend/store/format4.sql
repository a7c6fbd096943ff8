-- Format 4.

-- Other processes are to look for it.
ALTER TABLE secrets ADD COLUMN hunted INTEGER NOT NULL DEFAULT 1;
-- They find it without its value; NULL where they would confirm a guess.
ALTER TABLE secrets ADD COLUMN prints BLOB;
-- The random number of the process that stored it.
ALTER TABLE secrets ADD COLUMN writer INTEGER NOT NULL DEFAULT -1;

-- What told the server from others of its name, such as a config file.
ALTER TABLE calls ADD COLUMN setting TEXT NOT NULL DEFAULT '';

-- How its server broke the protocol, as JSON; NULL if it did not.
ALTER TABLE calls ADD COLUMN flaws TEXT;

-- The values that the user has said are no secrets, by the names that they were hidden under.
CREATE TABLE released (
  tag    TEXT NOT NULL,
  name   TEXT NOT NULL COLLATE NOCASE,
  server TEXT NOT NULL, -- whose mark or setting has said so
  tool   TEXT NOT NULL,
  PRIMARY KEY (tag, name, server, tool)
) STRICT, WITHOUT ROWID;

-- It moves whenever there may be another secret to hunt.
INSERT INTO settings VALUES ('secrets version', '1');
CREATE TRIGGER server_added AFTER INSERT ON servers BEGIN
  UPDATE settings SET value = value + 1 WHERE key = 'secrets version';
END;
CREATE TRIGGER server_changed AFTER UPDATE ON servers BEGIN
  UPDATE settings SET value = value + 1 WHERE key = 'secrets version';
END;
CREATE TRIGGER server_removed AFTER DELETE ON servers BEGIN
  UPDATE settings SET value = value + 1 WHERE key = 'secrets version';
END;
CREATE TRIGGER grant_added AFTER INSERT ON grants BEGIN
  UPDATE settings SET value = value + 1 WHERE key = 'secrets version';
END;
CREATE TRIGGER grant_changed AFTER UPDATE ON grants BEGIN
  UPDATE settings SET value = value + 1 WHERE key = 'secrets version';
END;
