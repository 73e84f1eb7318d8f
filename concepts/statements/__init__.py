"""Short statements from reviews: which say the same, and which are fit to show."""
