-- Format 5.

-- Fingerprints that would confirm a guess, sealed with a key outside the data folder. They find a secret while its own key is locked.
ALTER TABLE secrets ADD COLUMN sealed_prints BLOB;
ALTER TABLE servers ADD COLUMN sealed_prints BLOB;
ALTER TABLE grants ADD COLUMN sealed_prints BLOB;
