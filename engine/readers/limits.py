"""How large a novel's file may be. The longest novels take under a tenth of this."""

MEGABYTES = 100
LARGEST_FILE = MEGABYTES * 1_000_000
# Of an EPUB or a PDF, and the files of a ZIP archive.
MOST_PAGES = 10_000
# An archive may unpack to more than the largest file if it is packed as text is: 3 to 15 times.
TIGHTEST_PACKING = 20
# The parser's own limit.
DEEPEST_NESTING = 256
