"""The model and its training: arrays in, arrays out."""
