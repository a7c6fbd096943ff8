"""The suite's server on the official Python SDK."""

import sys
from typing import Annotated

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.resolve import AcceptedElicitation, Elicit, ElicitationResult, Resolve, Sample
from mcp.types import CreateMessageResult, SamplingMessage, TextContent

from models import Address, Category, LibraryTypes, Payment, Quantity, Receipt, Signature, Size, Sku

server = MCPServer("python", version="1")
cancellations = 0


@server.tool()
def order(
    sku: Sku,
    quantity: Quantity,
    size: Size,
    to: Address,
    tags: list[str],
    extras: dict[str, float],
    note: str | None = None,
) -> Receipt:
    """Takes the common kinds of field."""
    return Receipt(sku=sku, quantity=quantity)


@server.tool()
def pay(by: Payment) -> str:
    """Takes a tagged union."""
    return by.kind


@server.tool()
def shelve(category: Category) -> str:
    """Takes a recursive type."""
    return category.name


@server.tool()
def parse(values: LibraryTypes) -> str:
    """Takes the library's own types."""
    return "parsed"


def ask_person() -> Elicit[Signature]:
    return Elicit("Who signs?", Signature)


@server.tool()
def sign(answer: Annotated[ElicitationResult[Signature], Resolve(ask_person)]) -> str:
    """Asks the user to fill in a form."""
    if isinstance(answer, AcceptedElicitation):
        return f"{answer.data.name} {answer.data.copies}"
    return answer.action


def ask_model() -> Sample:
    return Sample([SamplingMessage(role="user", content=TextContent(text="Name a tea."))], max_tokens=9)


@server.tool()
def draft(reply: Annotated[CreateMessageResult, Resolve(ask_model)]) -> str:
    """Asks the client's model for a reply."""
    assert isinstance(reply.content, TextContent)
    return reply.content.text


@server.tool()
async def hold(ctx: Context) -> None:
    """Reports progress, and waits to be cancelled."""
    global cancellations
    try:
        await ctx.report_progress(1, 2, "holding")
        await anyio.sleep_forever()
    except anyio.get_cancelled_exc_class():
        cancellations += 1
        raise


@server.tool()
def cancelled() -> int:
    """Counts the calls that were cancelled."""
    return cancellations


if __name__ == "__main__":
    if "http" in sys.argv:
        server.run("streamable-http", port=0)
    else:
        server.run()
