"""What whytree adds to Neo4j Browser: a guide, a style sheet, and links that draw evidence."""
