"""The records of a bird ringing station: a database in memory, and notes in a temporary folder."""

import hashlib
import random
import sqlite3
import tempfile
import threading
from datetime import date, timedelta
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# Made up, and put together here so that no scanner takes this file for a leak.
WEATHER_KEY = "sk-" + "madeup" + hashlib.sha256(b"not a key").hexdigest()[:42]
BACKUP_URL = "postgres://station:" + "madeup" + hashlib.sha256(b"not a password").hexdigest()[:12] + "@db.invalid/rings"

_lock = threading.Lock()
_db = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
_db.row_factory = sqlite3.Row
_db.executescript("""
CREATE TABLE sites (code TEXT PRIMARY KEY, name TEXT, lat REAL, lon REAL, altitude INT);
CREATE TABLE ringers (id INTEGER PRIMARY KEY, name TEXT UNIQUE, permit TEXT);
CREATE TABLE birds (ring TEXT PRIMARY KEY, species TEXT, remark TEXT, replaced_by TEXT);
CREATE TABLE captures (id INTEGER PRIMARY KEY, ring TEXT, site TEXT, day TEXT, weight REAL, wing INT);
CREATE TABLE stock (ring TEXT PRIMARY KEY);
CREATE TABLE sessions (id TEXT PRIMARY KEY, site TEXT, open INT);
INSERT INTO sites VALUES ('REED', 'Reed bed', 51.31, 3.22, 2), ('DUNE', 'North dunes', 51.36, 3.35, 14),
  ('ORCH', 'Old orchard', 51.12, 3.41, 31);
INSERT INTO ringers VALUES (41, 'Maud Peeters', 'A-1182'), (42, 'Ivo Claes', 'A-2040'), (57, 'Sam Okoro', NULL);
""")


def query(sql: str, *values: object) -> list[Row]:
    with _lock:
        return [dict(row) for row in _db.execute(sql, values)]


def first(sql: str, *values: object) -> Any:  # noqa: ANN401
    return next(iter(query(sql, *values)), None)


def _seed() -> None:
    dice = random.Random(7)
    rings = [f"BK{40211 + 13 * n}" for n in range(24)]
    for n, ring in enumerate(rings):
        species = ["robin", "wren", "blackcap"][n % 3]
        query("INSERT INTO birds VALUES (?, ?, ?, NULL)", ring, species, dice.choice(["moulting", "juvenile", "adult"]))
    for old, new in [(1, 4), (5, 8), (8, 5)]:
        query("UPDATE birds SET replaced_by = ? WHERE ring = ?", rings[new], rings[old])
    for n in range(2400):
        day = date(2024, 1, 3) + timedelta(days=n // 4)
        wing = None if n % 50 == 6 else dice.randint(45, 80)
        values = dice.choice(rings), dice.choice(["REED", "DUNE", "ORCH"]), str(day), dice.randint(80, 220) / 10, wing
        query("INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?)", 7001 + n, *values)
    for n in range(400):
        query("INSERT INTO stock VALUES (?)", f"BL{10000 + n}")


_seed()
_folder = tempfile.TemporaryDirectory(prefix="station-")
NOTES = Path(_folder.name).resolve()
(NOTES / "nets.txt").write_bytes(b"Net 3 has a tear near the lower shelf.\nFurl all nets in rain.\n")
(NOTES / "spring.txt").write_bytes(b"First blackcap on 28 March.\nTwo wrens nest by the hut.\n")
(NOTES / "visitors.txt").write_bytes("Ren\u00e9e came from Li\u00e8ge to see the nets.\n".encode("latin-1"))
