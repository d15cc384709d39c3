"""A model that counts what one run uses, and refuses to go past its budget."""

import threading

from ledgerhand.changes import Limits
from ledgerhand.errors import LedgerhandError
from ledgerhand.job import Job
from ledgerhand.models import Model, Reply, Request, Usage


class OverBudget(LedgerhandError):
    """No further call is made. The one that crossed the line was the last."""


class Metered:
    def __init__(self, model: Model, limits: Limits) -> None:
        self._model, self._limits = model, limits
        self._lock = threading.Lock()
        self.name, self.window = model.name, model.window
        self.usage = Usage()

    def reply(self, request: Request, job: Job) -> Reply:
        check_budget(self._limits, self.usage, self.name)
        reply = self._model.reply(request, job)
        with self._lock:
            self.usage = self.usage.plus(reply.usage)
        return reply


def check_budget(limits: Limits, usage: Usage, model: str) -> None:
    if limits.max_tokens is not None and usage.input_tokens + usage.output_tokens >= limits.max_tokens:
        raise OverBudget(f"The budget of {limits.max_tokens:,} tokens is used up.")
    if limits.max_cost is not None and usage.cost is None:
        raise OverBudget(
            f"The price of {model} is not known, so a budget in dollars cannot be kept. Set one in tokens."
        )
    if limits.max_cost is not None and (usage.cost or 0) >= limits.max_cost:
        raise OverBudget(f"The budget of ${limits.max_cost} is used up.")
