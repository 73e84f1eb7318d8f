"""Neo4j: the schema, every Cypher query and the local server."""
