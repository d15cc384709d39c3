"""An ACP agent built with the SDK. Each prompt names what it is to do."""

import asyncio
import json
import os
from pathlib import Path

import acp
from acp import schema


class Agent:
    began, spent = "new", 0

    def on_connect(self, client):
        self.client, self.cancelled = client, asyncio.Event()

    async def initialize(self, protocol_version, **_):
        return schema.InitializeResponse(
            protocol_version=protocol_version, agent_capabilities=schema.AgentCapabilities(load_session=True)
        )

    async def new_session(self, cwd, **_):
        return schema.NewSessionResponse(session_id="one")

    async def load_session(self, cwd, session_id, **_):
        self.began = f"loaded {session_id}"
        await self.say("This is the past, replayed.")

    async def cancel(self, session_id, **_):
        Path(os.environ["CANCELLED"]).touch()
        self.cancelled.set()

    async def tell(self, update):
        await self.client.session_update(session_id="one", update=update)

    async def say(self, text):
        await self.tell(schema.AgentMessageChunk(content=schema.TextContentBlock(type="text", text=text)))

    async def prompt(self, session_id, prompt, **_):
        wish = prompt[0].text.split("\n\n")[-1]
        self.spent += 0.25
        await self.tell(schema.UsageUpdate(used=100, size=1000, cost=schema.Cost(amount=self.spent, currency="USD")))
        if wish == "write":
            await self.write()
        elif wish == "wait":
            Path("half.txt").write_text("half")
            await self.say("Waiting")
            await self.cancelled.wait()
        elif wish == "crash":
            os._exit(1)
        else:
            facts = {"began": self.began, "sees": sorted(file.name for file in Path().iterdir()), "wish": wish}
            await self.say(json.dumps(facts | {"secret": os.environ.get("HARMLESS_LOOKING", "")}))
        return schema.PromptResponse(stop_reason="cancelled" if self.cancelled.is_set() else "end_turn")

    async def write(self):
        await self.tell(
            schema.AgentPlanUpdate(entries=[schema.PlanEntry(content="Write", priority="high", status="in_progress")])
        )
        await self.tell(schema.ToolCallStart(tool_call_id="1", title="Write notes.txt"))
        options = [
            schema.PermissionOption(option_id=kind, name=kind, kind=kind)
            for kind in ("allow_always", "allow_once", "reject_once")
        ]
        asked = schema.ToolCallUpdate(tool_call_id="1", title="Write notes.txt")
        chosen = (
            await self.client.request_permission(session_id="one", tool_call=asked, options=options)
        ).outcome.option_id
        if chosen == "allow_once":
            Path("notes.txt").write_text("noted")
        await self.tell(schema.ToolCallProgress(tool_call_id="1", status="completed"))
        await self.say(chosen)


asyncio.run(acp.run_agent(Agent()))
