"""How much is read. Anything beyond is refused at once, with the limit in the message."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 200 * MEGABYTE  # one file, dropped or unpacked
XML_BYTES = 50 * MEGABYTE  # an e-invoice, or the text of a Word file
UNPACKED_BYTES = 1024 * MEGABYTE  # all that comes out of one dropped file
UNPACKED_FILES = 5000
NESTING = 4  # a zip in a mail is 2
PAGES = 500
PAGE_CHARACTERS = 100_000
PIXELS = 80_000_000
PAGE_SECONDS = 120  # how long one page may take
WORKERS = 4  # at most; each holds its own OCR models, and spreads a page over all cores
