"""A load, from its files to the graph: the inputs, their rows, and the mentions that go with them."""
