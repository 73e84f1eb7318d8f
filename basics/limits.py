"""Sizes past which input is refused. docs/limits.md lists them for users."""

import ctypes

ID_LENGTH = 512
TEXT_LENGTH = 100_000
RECORD_BYTES = 8 * 2**20
TREE_DEPTH = 32
REASONS = 20
CAVEATS = 10
TOPICS = 100
SPECIFICITY = 2
LIST_LENGTH = 1000
BATCH_SIZE = 1000
BODY_BYTES = 8 * 2**20
UPLOAD_BYTES = 256 * 2**20
UPLOADS = 20  # waiting to be loaded
UPLOAD_SECONDS = 24 * 3600
WIDGET_BODY_BYTES = 16 * 2**10
TOKEN_SECONDS = 7 * 24 * 3600
WEIGHT = 1_000_000
UNPACKED_BYTES = 64 * 2**20  # a compressed file may always unpack to this much...
UNPACKED_RATIO = 200  # ...and beyond it, to this many times its own size
SHEET_ROWS = 2**20
TAXONOMY_LINKS = 250_000
ATLAS_BYTES = 500_000
CORPUS_PAGES = 200
PAGE_BYTES = 8 * 2**20
XML_DEPTH = 16
REDIRECT_HOPS = 16
WIKI_REPLY_BYTES = 64 * 2**20
WIKI_CONTINUATIONS = 2000
WIKI_WAIT_SECONDS = 300
COLUMNS = 2000
QUOTES = 10
CATEGORY_PATHS = 50
ITEM_ALIASES = 2048  # of one posted item
POSTED_MENTIONS = 100_000
ERASURE_PATIENCE_SECONDS = 3  # that a request waits for a job, which then erases in its place
REQUESTS_AT_ONCE = 512
CART_ITEMS = 100
CATEGORIES = 50
STATED_INTERESTS = 200
VERDICTS = 100
BACKUP_LINE_BYTES = 256 * 2**20
REPORT_ROWS = 100
RIVALS = 10
WISHES = 20
PERIODS = 2400


def cores() -> int:
    """Those that this process may use, which a container's CPU quota makes fewer than the machine has."""
    from joblib import cpu_count

    return cpu_count()


def release_memory() -> None:
    """Between a job's stages. glibc keeps what one has freed, where the next one's arrays do not fit."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
