"""Text to mentions, terms to a tree, and both as arrays."""
