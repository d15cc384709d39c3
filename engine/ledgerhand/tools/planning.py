"""Dividing the work: a plan that the person sees, and tasks for sub-agents."""

from typing import Annotated

from pydantic import Field

from ledgerhand.agent.events import PlanChanged, PlanStep
from ledgerhand.errors import Refused
from ledgerhand.models.messages import untrusted
from ledgerhand.tools.context import Context


def todo(context: Context, done: tuple[str, ...] = (), now: str = "", later: tuple[str, ...] = ()) -> str:
    """Show the person your plan for a long task, whole each time."""
    states = {"done": done, "now": [now] * bool(now), "later": later}
    context.job.emit(PlanChanged(tuple(PlanStep(text, state) for state, own in states.items() for text in own)))
    return "Shown."


def delegate(
    context: Context, tasks: Annotated[list[str], Field(min_length=1, max_length=8)], expert: bool = False
) -> str:
    """Have sub-agents do independent tasks side by side. Each sees only its task. `expert` uses a stronger model."""
    if not context.delegate:
        raise Refused("Only the main assistant can delegate.")
    results = enumerate(context.delegate(tasks, expert), 1)
    return "\n".join(f"Task {number}, {result.status}:\n{untrusted(result.text)}" for number, result in results)
