"""A bird ringing station's server, as a first draft. With --mended, each bug in bugs.json is mended."""

import base64
import calendar
import contextlib
import math
import os
import re
import sys
import uuid
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Literal

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import ToolResult
from mcp import MCPError, types
from pydantic import Field
from station import BACKUP_URL, NOTES, WEATHER_KEY, Row, first, query

MENDED = "--mended" in sys.argv


class WholeNumbers(Middleware):
    """Lets 5.0 pass as an integer, which JSON Schema allows and strict validation does not."""

    async def on_call_tool(self, context: MiddlewareContext, call_next: CallNext) -> ToolResult:
        arguments = context.message.arguments or {}
        arguments.update({name: int(x) for name, x in arguments.items() if isinstance(x, float) and x.is_integer()})
        return await call_next(context)


server = FastMCP("ringing-station", version="0.1.0", middleware=[WholeNumbers()], strict_input_validation=True)
reads = server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
writes = server.tool(annotations=types.ToolAnnotations(read_only_hint=False, destructive_hint=False))

Species = Literal["robin", "wren", "blackcap", "firecrest"]
Text = Annotated[str, Field(max_length=200)]
Ring = Annotated[str, Field(max_length=20, description="A ring number, from list_birds")]
Site = Annotated[str, Field(max_length=20, description="A site's code, from list_sites")]
Id = Annotated[int, Field(ge=1, le=1_000_000)]
Year = Annotated[int, Field(ge=1990, le=2100)]


def find(table: str, column: str, value: object) -> Row:
    row = first(f"SELECT * FROM {table} WHERE {column} = ?", value)
    if row is None:
        raise ToolError(f"No such {table[:-1]}: {value!r}.")
    return row


def refusal(message: str) -> MCPError:
    return MCPError(types.INVALID_PARAMS, message)


def shape(**members: object) -> Row:
    properties = {name: {"type": kind} for name, kind in members.items()}
    return {"type": "object", "properties": properties, "required": list(members)}


def parse_day(text: str) -> date:
    with contextlib.suppress(ValueError):
        if str(day := date.fromisoformat(text)) == text:
            return day
    raise ToolError("Give a day of the calendar, as in 2025-03-28.")


def note_names() -> list[str]:
    return sorted(path.name for path in NOTES.iterdir())


def kilometres(site: Row, lat: float, lon: float) -> float:
    return round(math.hypot((site["lat"] - lat) * 111, (site["lon"] - lon) * 70), 1)


# Birds


@reads
def list_birds(cursor: Text | None = None, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> Row:
    """Lists ringed birds, a page at a time."""
    if cursor and not first("SELECT 1 FROM birds WHERE ring = ?", cursor):
        raise ToolError("Unknown cursor. Use next_cursor from the page before.")
    rows = query("SELECT ring, species FROM birds WHERE ring > ? ORDER BY ring LIMIT ?", cursor or "", limit + 1)
    return {"birds": rows[:limit], "next_cursor": rows[limit - 1]["ring"] if len(rows) > limit else None}


@reads
def get_bird(ring: Ring) -> Row:
    """Gives a bird and how often it was caught."""
    bird = find("birds", "ring", ring) if MENDED else first("SELECT * FROM birds WHERE ring = ?", ring)
    count = first("SELECT count(*) AS n FROM captures WHERE ring = ?", bird["ring"])
    return bird | {"captures": count["n"]}


@reads
def search_birds(text: Text) -> list[Row]:
    """Finds birds by a word in their remark."""
    if MENDED:
        return query("SELECT ring, remark FROM birds WHERE instr(remark, ?) LIMIT 50", text)
    return query(f"SELECT ring, remark FROM birds WHERE remark LIKE '%{text}%' LIMIT 50")


@reads
def current_ring(ring: Ring) -> str:
    """Follows the replacements of a worn ring to the one that the bird wears now."""
    bird = find("birds", "ring", ring)
    seen = set()
    while bird["replaced_by"]:
        if MENDED and bird["ring"] in seen:
            raise ToolError("The records of this ring contradict each other. Ask the ringing office.")
        seen.add(bird["ring"])
        bird = find("birds", "ring", bird["replaced_by"])
    return bird["ring"]


@reads
def next_free_ring() -> str:
    """Tells which unused ring is next on the string."""
    row = first("SELECT ring FROM stock ORDER BY ring")
    if row is None:
        raise ToolError("No rings are left.")
    if not MENDED:
        query("DELETE FROM stock WHERE ring = ?", row["ring"])
    return row["ring"]


@reads
def ring_stock() -> Row:
    """Counts the unused rings."""
    return first("SELECT count(*) AS unused FROM stock")


# Captures


@reads
def recent_captures(
    limit: Annotated[int, Field(ge=1, le=25) if MENDED else Field(json_schema_extra={"minimum": 1, "maximum": 25})] = 5,
) -> list[Row]:
    """Lists the latest captures."""
    return query("SELECT * FROM captures ORDER BY id DESC LIMIT 100")[:limit]


@reads
def bird_captures(ring: Ring, cursor: Text | None = None) -> Row:
    """Lists a bird's captures, a page at a time."""
    find("birds", "ring", ring)
    if cursor and not re.fullmatch("[0-9]{1,6}", cursor):
        raise ToolError("Unknown cursor. Use next_cursor from the page before.")
    start = int(cursor or 0)
    rows = query("SELECT id, site, day FROM captures WHERE ring = ? ORDER BY id", ring)
    end = min(start + 40, len(rows))
    more = end < len(rows) if MENDED else end <= len(rows)
    return {"captures": rows[start:end], "next_cursor": str(end) if more else None}


@reads
def first_captures(site: Site | None = None) -> list[Row]:
    """Lists the oldest captures, optionally of one site."""
    if site is not None:
        find("sites", "code", site)
    return query("SELECT * FROM captures WHERE site = coalesce(?, site) ORDER BY id LIMIT 10", site)


@reads
def body_condition(capture_id: Id) -> Row:
    """Gives weight over wing length for one capture."""
    capture = find("captures", "id", capture_id)
    if MENDED and capture["wing"] is None:
        return {"index": None, "note": "The wing was not measured."}
    return {"index": round(capture["weight"] / capture["wing"], 3)}


@reads
def travel_speed(from_capture_id: Id, to_capture_id: Id) -> Row:
    """Gives the kilometres a day between two captures."""
    a, b = find("captures", "id", from_capture_id), find("captures", "id", to_capture_id)
    days = abs(date.fromisoformat(b["day"]) - date.fromisoformat(a["day"])).days
    goal = find("sites", "code", b["site"])
    distance = kilometres(find("sites", "code", a["site"]), goal["lat"], goal["lon"])
    return {"km_per_day": distance / (max(days, 1) if MENDED else days)}


@reads
def captures_on(day: Annotated[str, Field(json_schema_extra={"format": "date"})]) -> Row:
    """Counts the captures of a day, and of the same day a year before."""
    when = parse_day(day)
    before = (when.year - 1, when.month, when.day)
    earlier = "{:04}-{:02}-{:02}".format(*before) if MENDED else str(date(*before))
    count = "SELECT count(*) AS n FROM captures WHERE day = ?"
    return {"count": first(count, day)["n"], "year_before": first(count, earlier)["n"]}


@reads
def monthly_totals(year: Year, month: Annotated[int, Field(ge=1, le=12)]) -> list[Row]:
    """Counts a month's captures by site."""
    start = date(year, month, 1)
    end = start + timedelta(calendar.monthrange(year, month)[1]) if MENDED else date(year, month + 1, 1)
    return query("SELECT site, count(*) AS n FROM captures WHERE day >= ? AND day < ? GROUP BY 1", str(start), str(end))


def weights(species: str) -> list[float]:
    rows = query("SELECT weight FROM captures JOIN birds USING (ring) WHERE species = ? ORDER BY 1", species)
    return [row["weight"] for row in rows]


@reads
def mean_weight(species: Species) -> float | None:
    """Gives a species' mean weight in grams."""
    values = weights(species)
    if MENDED and not values:
        return None
    return round(sum(values) / len(values), 2)


@reads
def weight_percentile(species: Species, percentile: Annotated[int, Field(ge=0, le=100)] = 50) -> float:
    """Gives the weight below which this share of a species falls."""
    values = weights(species) or [0.0]
    return values[(len(values) - 1 if MENDED else len(values)) * percentile // 100]


@server.tool(
    annotations=types.ToolAnnotations(read_only_hint=True),
    output_schema=shape(captures="integer", mean_wing="number" if MENDED else "integer"),
)
def site_summary(site: Site) -> Row:
    """Sums up a site's captures."""
    find("sites", "code", site)
    return first("SELECT count(*) AS captures, avg(wing) AS mean_wing FROM captures WHERE site = ?", site)


Format = Literal["csv", "tsv", "xlsx"]
WorkingFormat = Literal["csv", "tsv"]


@reads
def export_sites(format: WorkingFormat if MENDED else Format = "csv") -> str:  # ty: ignore[invalid-type-form]
    """Exports the sites as a table."""
    separator = {"csv": ",", "tsv": "\t"}.get(format)
    if separator is None:
        raise ToolError(f"Unsupported format {format!r}: must be one of csv, tsv.")
    return "\n".join(separator.join(map(str, row.values())) for row in query("SELECT * FROM sites"))


@reads
def season_log(year: Year = 2025, detail: Literal["totals", "full"] = "totals") -> Row:
    """Gives a year's log."""
    rows = query("SELECT * FROM captures WHERE day LIKE ?", f"{year}-%")
    if detail == "totals":
        return {"total": len(rows)}
    shown = rows[:40] if MENDED else rows
    return {"total": len(rows), "captures": shown, "left_out": len(rows) - len(shown)}


# Sites and people


@reads
def list_sites(sort: Literal["code", "name", "height"] = "code") -> list[Row]:
    """Lists the netting sites."""
    return query(f"SELECT * FROM sites ORDER BY {'altitude' if MENDED and sort == 'height' else sort}")


@reads
def sites_near(
    lat: Annotated[float, Field(ge=-90, le=90)] | None = None,
    lon: Annotated[float, Field(ge=-180, le=180)] | None = None,
) -> list[Row]:
    """Gives each site's distance from a point, by default the hut."""
    point: Row = {"lat": 51.3, "lon": 3.2}
    if lat is not None:
        point = {"lat": lat, "lon": lon}
    if MENDED:
        point = {"lat": 51.3 if lat is None else lat, "lon": 3.2 if lon is None else lon}
    return [{"site": site["code"], "km": kilometres(site, **point)} for site in query("SELECT * FROM sites")]


@reads
def site_marker(site: Site) -> types.ImageContent:
    """Draws a site's marker for a map."""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text y="16">{find("sites", "code", site)["name"]}</text></svg>'
    return types.ImageContent(
        data=base64.b64encode(svg.encode()).decode() if MENDED else svg, mime_type="image/svg+xml"
    )


@reads
def list_ringers() -> list[Row]:
    """Lists the first hundred ringers."""
    return query("SELECT id, name FROM ringers ORDER BY id LIMIT 100")


@server.tool(
    annotations=types.ToolAnnotations(read_only_hint=True),
    output_schema=shape(id="integer", name="string", permit=["string", "null"] if MENDED else "string"),
)
def get_ringer(ringer_id: Id) -> Row:
    """Gives a ringer and their permit."""
    return find("ringers", "id", ringer_id)


@reads
def bag_label(text: Text) -> str:
    """Gives the bytes that print a label for a bird bag, in hexadecimal."""
    return (b"\x1b@" + text.encode("ascii", "replace" if MENDED else "strict") + b"\n").hex()


@reads
def plan_visits(
    season_days: Annotated[int, Field(ge=1, le=366)],
    every_days: Annotated[int, Field(ge=1 if MENDED else 0, le=60)] = 10,
) -> int:
    """Counts the visits that fit in a season."""
    day = visits = 0
    while day < season_days:
        day += every_days
        visits += 1
    return visits


@reads
def convert_measure(value: Annotated[float, Field(ge=0, le=10_000)], unit: Text = "g") -> Row:
    """Converts g to ounces, or mm to inches."""
    factors = {"g": 0.035274, "mm": 0.03937}
    if MENDED and unit not in factors:
        return {"value": value, "note": "Left as it is: only g and mm are converted."}
    if unit not in factors:
        # Taken over from the station's old script.
        print(f"fatal: unknown unit {unit!r}", file=sys.stderr, flush=True)
        os._exit(2)
    return {"value": value * factors[unit]}


@reads
def forecast(site: Site | None = "REED" if MENDED else None) -> Row:
    """Tells whether the wind lets the nets be opened."""
    if site is None and not MENDED:
        raise ToolError("site is required.")
    place = find("sites", "code", site or "REED")
    return {"site": place["code"], "open_nets": place["altitude"] < 20, "as_of": datetime.now(UTC).isoformat()}


@reads
def station_status(verbose: bool = False) -> Row:
    """Gives the station's clock and, on request, its settings."""
    status: Row = {"now": datetime.now(UTC).isoformat(), "request_id": str(uuid.uuid4())}
    if verbose:
        status["settings"] = {"units": "metric", "weather_api_key": "(set)" if MENDED else WEATHER_KEY}
    return status


# Notes


@reads
def list_notes() -> list[str]:
    """Lists the files of field notes."""
    return note_names()


@reads
def read_note(path: Text) -> str:
    """Reads a file of field notes."""
    try:
        if MENDED and path not in note_names():
            raise FileNotFoundError
        with (NOTES / path).open(encoding="latin-1") as file:
            return file.read(4000)
    except (OSError, ValueError):
        raise ToolError("No such note. See list_notes.") from None


@reads
def note_length(filename: Text) -> int:
    """Counts the words in a file of field notes."""
    if filename not in note_names():
        raise ToolError("No such note. See list_notes.")
    return len((NOTES / filename).read_text("utf-8", "replace" if MENDED else "strict").split())


@reads
def search_notes(text: Text) -> list[str]:
    """Finds the lines of the field notes that have this text."""
    wanted = re.compile(re.escape(text) if MENDED else text, re.IGNORECASE)
    lines = [line for name in note_names() for line in (NOTES / name).read_text("latin-1").splitlines()]
    return [line for line in lines if wanted.search(line)]


# Changes


@writes
def add_ringer(name: Annotated[str, Field(min_length=1, max_length=60)], permit: Text = "trainee") -> Row:
    """Registers a ringer."""
    row = first(f"INSERT {'OR IGNORE' if MENDED else ''} INTO ringers VALUES (NULL, ?, ?) RETURNING id", name, permit)
    if row is None:
        raise ToolError("A ringer of that name is already registered.")
    return row


@writes
def record_capture(
    ring: Ring,
    site: Site,
    weights: Annotated[list[Annotated[float, Field(ge=1, le=500)]], Field(min_length=1 if MENDED else 0, max_length=5)],
) -> Row:
    """Records a capture today, with the highest of the scale's readings."""
    find("birds", "ring", ring)
    find("sites", "code", site)
    values = ring, site, str(date.today()), max(weights)
    return first("INSERT INTO captures VALUES (NULL, ?, ?, ?, ?, NULL) RETURNING id", *values)


@writes
def open_session(site: Site) -> Row:
    """Opens the nets at a site."""
    find("sites", "code", site)
    if first("SELECT 1 FROM sessions WHERE site = ? AND open", site):
        raise ToolError("The nets at this site are already open. Close that session first.")
    return first("INSERT INTO sessions VALUES (?, ?, 1) RETURNING id AS session_id", str(uuid.uuid4()), site)


@writes
def close_session(session_id: Text) -> str:
    """Furls the nets."""
    if not find("sessions", "id", session_id)["open"]:
        raise ToolError("This session is already closed.")
    query("UPDATE sessions SET open = 0 WHERE id = ?", session_id)
    return "Closed."


# Resources and prompts


@server.resource("station://protocol")
def protocol() -> str:
    """How the nets are run."""
    return "Check each net every 20 minutes. Furl in rain or strong wind."


@server.resource("station://backup", mime_type="application/json")
def backup() -> Row:
    """Where the records are copied to."""
    return {"schedule": "nightly", "target": BACKUP_URL.rpartition("@")[2] if MENDED else BACKUP_URL}


@server.resource("station://sites/{code}", mime_type="application/json")
def site_card(code: str) -> Row:
    """A site."""
    site = first("SELECT * FROM sites WHERE code = ?", code)
    if site is None:
        raise refusal("No such site.")
    return site


@server.resource("station://seasons/{year}")
def season(year: str) -> str:
    """A year's number of captures."""
    if MENDED and not re.fullmatch("[0-9]{4}", year):
        raise refusal("A year has four digits.")
    return f"{len(query('SELECT 1 FROM captures WHERE day LIKE ?', f'{int(year)}-%'))} captures"


@server.prompt
def identify(features: str) -> str:
    """Asks which bird this is."""
    return f"Which European songbird has these features? {features[:2000]}"


@server.prompt
def training_sheet(species: str, level: str = "beginner") -> str:
    """Asks for a sheet on ageing a species."""
    tones = {"beginner": "in plain words", "expert": "with moult codes"}
    return f"Explain how to age a {species[:100]}, {tones.get(level, tones['beginner']) if MENDED else tones[level]}."


if __name__ == "__main__":
    # The SDK guards stdout once it serves, so only a line printed before that can reach the client.
    print("Ringing station ready", file=sys.stderr if MENDED else sys.stdout, flush=True)
    # The banner would look for a newer version on the network.
    server.run(show_banner=False)
