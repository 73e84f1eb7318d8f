"""English: its word lists, and the grammar of its terms and names."""
