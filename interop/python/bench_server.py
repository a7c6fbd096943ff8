"""The benchmark's warehouse, as in frontend/e2e/servers/depot.mjs. Its argument is the number of tools."""

import sys
from collections.abc import Callable
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

server = MCPServer("depot", version="1")


def stock_of(aisle: int, has_bug: bool) -> Callable[..., str]:
    def stock(
        bay: Annotated[str, Field(description="The bay's label.", max_length=40)],
        pallets: Annotated[int, Field(description="How many to spread the stock over.", ge=0, le=500)] = 1,
        unit: Annotated[Literal["kg", "lb"], Field(description="The unit of weight.")] = "kg",
    ) -> str:
        each = 1200 // (pallets if has_bug else max(pallets, 1))
        return f"AISLE_{aisle} holds {each} {unit} a pallet"

    return stock


count = int(sys.argv[1])
for number in range(count):
    server.add_tool(
        stock_of(number, has_bug=number == count // 2),
        name=f"stock_{number}",
        description=f"Weighs the stock in a bay of aisle {number}.",
        annotations=ToolAnnotations(read_only_hint=True),
    )
server.run()
