"""How large a novel's file may be. The longest novels take under a tenth of this."""

MEGABYTES = 100
LARGEST_FILE = MEGABYTES * 1_000_000
MOST_PAGES = 10_000
# The parser's own limit.
DEEPEST_NESTING = 256
