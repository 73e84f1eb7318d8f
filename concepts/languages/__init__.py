"""All that depends on a language. Each has a folder of data, and English also has code of its own."""
