"""A Neo4j Community server for each workspace, run without Docker or a system Java."""
