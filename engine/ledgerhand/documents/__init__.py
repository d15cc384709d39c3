"""Files of every kind that invoices arrive in, as pages of positioned words."""

from ledgerhand.documents.errors import PasswordNeeded
from ledgerhand.documents.files import Item, fetch, find_files, unpack
from ledgerhand.documents.loading import Examiner, page_words, render_page

__all__ = ["Examiner", "Item", "PasswordNeeded", "fetch", "find_files", "page_words", "render_page", "unpack"]
