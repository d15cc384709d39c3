"""A session as a node of a LangGraph graph whose state has `messages`."""

from typing import Any

from langchain_core.messages import AIMessage, convert_to_messages
from langchain_core.runnables import RunnableLambda

from ledgerhand.agent import RunResult
from ledgerhand.session import Session


def node(session: Session) -> RunnableLambda[Any, Any]:
    """It takes the last message as its task. Its reply's `response_metadata` has the run's status."""

    def work(state: Any) -> dict[str, Any]:
        return _update(session.send(_task(state)))

    async def work_async(state: Any) -> dict[str, Any]:
        return _update(await session.send_async(_task(state)))

    return RunnableLambda(work, work_async, name="ledgerhand")


def _task(state: Any) -> str:
    return str(convert_to_messages(state["messages"][-1:])[0].text)


def _update(result: RunResult) -> dict[str, Any]:
    taken, given = result.usage[:2]
    usage = {"input_tokens": taken, "output_tokens": given, "total_tokens": taken + given}
    facts = {"status": result.status, "conversation": result.conversation}
    return {"messages": [AIMessage(result.text, response_metadata=facts, usage_metadata=usage)]}
