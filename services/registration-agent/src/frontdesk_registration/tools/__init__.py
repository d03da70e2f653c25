"""The read-only tools that a model may use: their checks, their audit and the MCP server."""
