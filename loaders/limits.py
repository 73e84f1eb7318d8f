"""Sizes past which input is refused. docs/limits.md lists them for users."""

ID_LENGTH = 512
TEXT_LENGTH = 100_000
RECORD_BYTES = 8 * 2**20
TREE_DEPTH = 32
REASONS = 20
LIST_LENGTH = 1000
BATCH_SIZE = 1000
BODY_BYTES = 8 * 2**20
WEIGHT = 1_000_000
UNPACKED_BYTES = 64 * 2**20  # a compressed file may always unpack to this much...
UNPACKED_RATIO = 200  # ...and beyond it, to this many times its own size
SHEET_ROWS = 2**20
TAXONOMY_LINKS = 250_000
CORPUS_PAGES = 200
PAGE_BYTES = 8 * 2**20
XML_DEPTH = 16
REDIRECT_HOPS = 16
WIKI_REPLY_BYTES = 64 * 2**20
WIKI_CONTINUATIONS = 2000
WIKI_WAIT_SECONDS = 300
COLUMNS = 2000
QUOTES = 10
