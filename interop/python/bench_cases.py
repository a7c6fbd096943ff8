"""The benchmark's cases as pytest tests, on one session of the official client.

frontend/e2e/bench/beside-pytest.ts runs them, with the server's command (a JSON array) in SERVER and a count in CASES.
"""

import json
import os
from collections.abc import AsyncIterator

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import TextContent

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="session")
async def client() -> AsyncIterator[Client]:
    command, *args = json.loads(os.environ["SERVER"])
    async with Client(StdioServerParameters(command=command, args=args)) as connected:
        yield connected


@pytest.mark.parametrize(
    ("message", "expected"), [(f"hello {i}", f"ECHO:hello {i}") for i in range(int(os.environ["CASES"]))]
)
async def test_echo(client: Client, message: str, expected: str) -> None:
    result = await client.call_tool("echo", {"message": message})
    assert not result.is_error
    assert result.content == [TextContent(text=expected)]
