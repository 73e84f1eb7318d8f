"""The metric ensemble and its learned weights, on arrays."""
