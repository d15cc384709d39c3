"""Two gaps in Wine 8, which Windows does not have."""

import ntpath
import socket

MORE_DATA = 234

# It turns these down. HTTP clients set only those that Python names.
for option in ("TCP_KEEPIDLE", "TCP_KEEPINTVL", "TCP_KEEPCNT"):
    vars(socket).pop(option, None)


def final_path(path, real=ntpath._getfinalpathname):
    """It cannot tell that of a long path."""
    try:
        return real(path)
    except OSError as error:
        if error.winerror != MORE_DATA:
            raise
        return path


ntpath._getfinalpathname = final_path
