-- Format 6.

-- The project's environment that a call went to; empty for none.
ALTER TABLE calls ADD COLUMN environment TEXT NOT NULL DEFAULT '';
