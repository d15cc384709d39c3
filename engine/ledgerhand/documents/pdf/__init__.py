"""PDF files, through PDFium."""

from ledgerhand.documents.pdf.file import Pdf

__all__ = ["Pdf"]
