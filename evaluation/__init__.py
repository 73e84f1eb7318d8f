"""Models and baselines fitted on one split of some reviews, and the measures that they are scored by."""
