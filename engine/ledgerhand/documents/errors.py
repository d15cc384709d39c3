"""Why a document cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from ledgerhand.documents.limits import MEGABYTE, PAGES
from ledgerhand.documents.model import Source
from ledgerhand.errors import LedgerhandError, UnreadableFile


class PasswordNeeded(UnreadableFile):
    """The PDF opens only with a password, and none or a wrong one was given."""


def too_large(source: Source, limit: int) -> UnreadableFile:
    return UnreadableFile(f"{source.name} is larger than {limit // MEGABYTE} MB, the most that is read.")


def check_page_count(source: Source, count: int) -> None:
    if count > PAGES:
        raise UnreadableFile(f"{source.name} has more than {PAGES} pages. Split it into smaller files.")


@contextmanager
def reporting_damage(source: Source, kind: str) -> Iterator[None]:
    """Parsers of other people's formats fail on damaged input with errors of every type."""
    try:
        yield
    except LedgerhandError:
        raise
    except Exception as error:
        cause = str(error).rstrip(".")[:200] or type(error).__name__
        raise UnreadableFile(f"{source.name} is a damaged {kind} ({cause}).") from error
