"""How much the readers take. docs/formats.md states these."""

MB = 1 << 20

MAX_FILE = 16_384 * MB  # on disk, or unpacked
MAX_PACKING = 200  # unpacked bytes for each packed one, beyond the first ANY_PACKING
ANY_PACKING = 128 * MB
MAX_ARCHIVE_DEPTH = 2
MAX_ARCHIVE_FILES = 500_000
MAX_WORKBOOK = 1024 * MB  # unpacked
MAX_WORKBOOK_CELLS = 50_000_000
MAX_RECORD = 128 * MB  # one line, or one JSON object
MAX_TEXT = 100_000
MAX_ID = 200  # once percent-encoded, so that it fits in a file name
MAX_NAME = 300
MAX_KEYWORD = 10_000
MAX_REJECTED = 100_000
