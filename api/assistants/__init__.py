"""`whytree mcp`: a few read-only tools for language models."""
