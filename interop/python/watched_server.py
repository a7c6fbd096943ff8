"""The project that the tests of Watch copy and edit."""

import os

from mcp.server.mcpserver import MCPServer

server = MCPServer("watched", version="1")
app = server.streamable_http_app()


@server.tool()
def first_draft() -> int:
    """Gives the id of the server's process."""
    return os.getpid()


if __name__ == "__main__":
    server.run()
