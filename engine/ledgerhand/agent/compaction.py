"""A long conversation goes on in a fresh one, which starts from a summary and has none of the old thinking."""

import json
from pathlib import Path

from ledgerhand.agent.events import Compacted
from ledgerhand.agent.history import Conversation
from ledgerhand.job import Job
from ledgerhand.models.messages import Block, Model, ModelError, ModelUsed, Request, prompt, text_block, untrusted

_LONGEST_RESULT, _LONGEST_TRANSCRIPT = 3000, 300_000  # characters


def compacted(old: Conversation, folder: Path, model: Model, job: Job) -> Conversation:
    transcript = "\n".join(
        f"{entry['role']}: {text}" for entry in old.entries for block in entry["content"] if (text := _told(block))
    )
    if len(transcript) > _LONGEST_TRANSCRIPT:
        transcript = f"{transcript[: _LONGEST_TRANSCRIPT // 4]}\n…\n{transcript[-3 * _LONGEST_TRANSCRIPT // 4 :]}"
    reply = model.reply(
        Request(prompt("compaction"), [{"role": "user", "content": [text_block(transcript)]}], cheap=True), job
    )
    job.emit(ModelUsed(reply.usage))
    if reply.stop_reason != "end_turn" or not reply.text.strip():
        raise ModelError("The conversation is too long, and the model did not summarise it. Start a new one.")
    fresh = Conversation.begin(folder, old.system, old.title, old.id)
    fresh.add("user", [text_block(f"A summary of the conversation so far:\n{reply.text}")], unseen=True)
    job.emit(Compacted(fresh.id))
    return fresh


def _told(block: Block) -> str:
    if block["type"] == "tool_use":
        return f"called {block['name']} {json.dumps(block['input'])[:_LONGEST_RESULT]}"
    if block["type"] == "tool_result":
        return untrusted(" ".join(map(_told, block["content"]))[:_LONGEST_RESULT])
    return str(block.get("text", ""))
