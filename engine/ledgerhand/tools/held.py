"""What tools keep from one call to the next in a conversation, such as a browser."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

Thing = TypeVar("Thing")


class Held:
    def __init__(self) -> None:
        self._things: dict[str, Any] = {}
        self._making = threading.RLock()

    def get(self, name: str, make: Callable[[], Thing]) -> Thing:
        with self._making:
            if name not in self._things:
                self._things[name] = make()
            thing: Thing = self._things[name]
            return thing

    def drop(self, name: str) -> None:
        if close := getattr(self._things.pop(name, None), "close", None):
            close()

    def close(self) -> None:
        for name in list(self._things):
            self.drop(name)
