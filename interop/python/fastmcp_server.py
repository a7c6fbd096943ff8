"""The suite's server on FastMCP."""

import sys

import anyio
from fastmcp import Context, FastMCP
from fastmcp.server.elicitation import AcceptedElicitation
from mcp import types

from models import Address, Category, LibraryTypes, Payment, Quantity, Receipt, Signature, Size, Sku

server = FastMCP("fastmcp", version="1")
cancellations = 0


@server.tool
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


@server.tool
def pay(by: Payment) -> str:
    """Takes a tagged union."""
    return by.kind


@server.tool
def shelve(category: Category) -> str:
    """Takes a recursive type."""
    return category.name


@server.tool
def parse(values: LibraryTypes) -> str:
    """Takes the library's own types."""
    return "parsed"


def asks_by_round_trip(ctx: Context) -> bool:
    return ctx.session.protocol_version >= "2026-07-28"


@server.tool
async def sign(ctx: Context) -> str | types.InputRequiredResult:
    """Asks the user to fill in a form."""
    if not asks_by_round_trip(ctx):
        reply = await ctx.elicit("Who signs?", Signature)
        return f"{reply.data.name} {reply.data.copies}" if isinstance(reply, AcceptedElicitation) else reply.action
    answer = (ctx.input_responses or {}).get("question")
    if not isinstance(answer, types.ElicitResult):
        form = types.ElicitRequestFormParams(message="Who signs?", requested_schema=Signature.model_json_schema())
        return types.InputRequiredResult(input_requests={"question": types.ElicitRequest(params=form)})
    return "{name} {copies}".format_map(answer.content) if answer.content else answer.action


@server.tool
async def draft(ctx: Context) -> str | types.InputRequiredResult:
    """Asks the client's model for a reply."""
    messages = [types.SamplingMessage(role="user", content=types.TextContent(text="Name a tea."))]
    if asks_by_round_trip(ctx):
        reply = (ctx.input_responses or {}).get("question")
    else:
        reply = await ctx.session.create_message(messages, max_tokens=9, related_request_id=ctx.request_id)
    if not isinstance(reply, types.CreateMessageResult):
        request = types.CreateMessageRequest(params=types.CreateMessageRequestParams(messages=messages, max_tokens=9))
        return types.InputRequiredResult(input_requests={"question": request})
    assert isinstance(reply.content, types.TextContent)
    return reply.content.text


@server.tool
async def hold(ctx: Context) -> None:
    """Reports progress, and waits to be cancelled."""
    global cancellations
    try:
        await ctx.report_progress(1, 2, "holding")
        await anyio.sleep_forever()
    except anyio.get_cancelled_exc_class():
        cancellations += 1
        raise


@server.tool
def cancelled() -> int:
    """Counts the calls that were cancelled."""
    return cancellations


if __name__ == "__main__":
    # The banner would look for a newer version on the network.
    if "http" in sys.argv:
        server.run("http", show_banner=False, host="127.0.0.1", port=0)
    else:
        server.run(show_banner=False)
