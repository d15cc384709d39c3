"""What can go wrong, in words meant for the person."""


class LedgerhandError(Exception):
    """A failure whose message names the file and the cause, and can be shown as it is."""


class UnreadableFile(LedgerhandError):
    """A file is missing, empty, damaged, encrypted, too large or of a kind that is not read."""


class Refused(LedgerhandError):
    """A change breaks a limit or cannot be made safely. Nothing was written."""


class FileBusy(LedgerhandError):
    """Another program or person holds the file. Nothing was written, and the same change can be tried again."""


class FileChanged(LedgerhandError):
    """The file is no longer the one that was previewed. Nothing was written."""


class Stopped(LedgerhandError):
    """The person pressed Stop."""

    def __init__(self, message: str = "Stopped.") -> None:
        super().__init__(message)
