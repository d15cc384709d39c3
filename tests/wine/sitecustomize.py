"""Wine turns down these socket options, which Windows has. HTTP clients set only those that Python names."""

import socket

for option in ("TCP_KEEPIDLE", "TCP_KEEPINTVL", "TCP_KEEPCNT"):
    vars(socket).pop(option, None)
