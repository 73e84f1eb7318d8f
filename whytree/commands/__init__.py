"""The commands, one module for each topic. Heavy imports stay inside them, to keep --help quick."""
