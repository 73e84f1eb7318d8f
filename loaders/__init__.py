"""Outside files and services to validated tables."""
