"""A shop's questions, answered from the table of mentions."""
