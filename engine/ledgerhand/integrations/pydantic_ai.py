"""A session as a PydanticAI agent."""

from typing import Any

from pydantic_ai import Agent, PromptedOutput, RequestUsage
from pydantic_ai.messages import ModelMessage, ModelResponse, RetryPromptPart, TextPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from ledgerhand.errors import LedgerhandError
from ledgerhand.session import Session


def agent(session: Session, output_type: type[Any] | None = None, **options: Any) -> Agent[None, Any]:
    """The session keeps the history and has the tools. A run that is not completed raises `LedgerhandError`."""

    async def reply(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
        said = [
            part.model_response() if isinstance(part, RetryPromptPart) else str(part.content)
            for part in messages[-1].parts
            if isinstance(part, UserPromptPart | RetryPromptPart)
        ]
        result = await session.send_async("\n".join(said), output_type=output_type)
        if result.status != "completed":
            raise LedgerhandError(result.text)
        usage = RequestUsage(input_tokens=result.usage.input_tokens, output_tokens=result.usage.output_tokens)
        return ModelResponse([TextPart(result.output.model_dump_json() if output_type else result.text)], usage=usage)

    output: Any = PromptedOutput(output_type) if output_type else str
    return Agent(FunctionModel(reply, model_name="ledgerhand"), output_type=output, **options)
