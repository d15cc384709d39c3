"""Tools that turn to the person."""

from dataclasses import dataclass

from ledgerhand.tools.context import Context
from ledgerhand.ui import AskHuman, Question


@dataclass(frozen=True)
class ApproveNote(Question[bool]):
    note: str

    @property
    def text(self) -> str:
        return f"Remember this for later conversations? “{self.note}”"


def ask_human(context: Context, question: str, choices: tuple[str, ...] = ()) -> str:
    """Ask the person what only they can know."""
    return context.job.ask(AskHuman(question, choices)) or "The person gave no answer."


def remember(context: Context, note: str) -> str:
    """Keep one lasting fact or preference of the person's for later conversations in this project."""
    context.approve(ApproveNote(note), always=True)  # A document must not be able to plant one.
    context.memory.add(note)
    return "Noted."
