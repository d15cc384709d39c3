"""A run whose steps are an outside agent's turns."""

from dataclasses import dataclass

from ledgerhand.agent import RunResult
from ledgerhand.agent.loop import Run
from ledgerhand.agent.spending import OverBudget, check_budget
from ledgerhand.errors import LedgerhandError
from ledgerhand.models.messages import ModelError, ModelUsed, TextArrived, Usage, text_block
from ledgerhand.runtimes import Runtime
from ledgerhand.runtimes.acp_agent import OutsideAgent
from ledgerhand.tools.context import Context
from ledgerhand.tools.mirror import Mirror


@dataclass(kw_only=True)
class OutsideRun(Run):
    runtime: Runtime
    context: Context
    _used: Usage = Usage()  # noqa: RUF009 - it is immutable

    @property
    def usage(self) -> Usage:
        return self._used

    def _step(self) -> RunResult | None:
        context, entries = self.context, self.conversation.entries
        check_budget(context.gate.limits, self._used, "the outside agent")
        answered = max((at for at, entry in enumerate(entries) if "outside" in entry), default=None)
        identity = None if answered is None else entries[answered]["outside"]
        unheard = (block for entry in entries[0 if answered is None else answered + 1 :] for block in entry["content"])
        mirror = Mirror(context, context.store / "copy")
        agent = context.held.get("agent", lambda: OutsideAgent(self.runtime, mirror.folder, identity))
        try:
            reply = agent.turn("\n\n".join(block.get("text", "") for block in unheard), context, self._used, self.steps)
        except LedgerhandError:
            context.held.drop("agent")
            self._count(agent.last_usage)
            self.conversation.add("assistant", [text_block("(cut short)")], outside=agent.identity, unseen=True)
            raise
        self._count(reply.usage)
        self.conversation.add("assistant", reply.content, outside=agent.identity)
        if reply.stop_reason != "end_turn":
            ending = ModelError if reply.stop_reason == "refusal" else OverBudget
            raise ending(f"The outside agent ended with {reply.stop_reason}. Its changes were not taken over.")
        if report := "\n".join(mirror.bring_back()):
            self.job.emit(TextArrived(f"\n\n{report}"))
            self._tell(f"What became of your changes to the project:\n{report}")
        return self._conclude(
            reply
            if self.output_type or not report
            else reply._replace(content=[text_block(f"{reply.text}\n\n{report}")])
        )

    def _count(self, usage: Usage) -> None:
        self._used = self._used.plus(usage)
        self.job.emit(ModelUsed(usage))
