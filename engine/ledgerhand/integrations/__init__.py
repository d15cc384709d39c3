"""A session as part of something else: an MCP server, a LangGraph node, a PydanticAI agent."""
