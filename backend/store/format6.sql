-- Format 6.

-- The project's environment that a call went to; empty for none.
ALTER TABLE calls ADD COLUMN environment TEXT NOT NULL DEFAULT '';

-- last_id is only a bound. Rounded up, it spares most calls the writing of a page.
DROP TRIGGER call_added;
CREATE TRIGGER call_added AFTER INSERT ON calls BEGIN
  INSERT INTO call_hours VALUES (new.started_at / 3600000000, new.id, new.id)
    ON CONFLICT (hour) DO UPDATE SET last_id = new.id | 63 WHERE last_id < new.id;
END;
