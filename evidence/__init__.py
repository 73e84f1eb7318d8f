"""What reviews say: one table of mentions, and every count, verdict and quote that stands on it."""
