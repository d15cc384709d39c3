"""A tool, made from a typed function or from a JSON schema."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_type_hints

from ledgerhand.agent.events import ToolResult
from ledgerhand.errors import LedgerhandError

_CONTEXT = "context"  # A parameter of this name is handed the run's context, and is hidden from the model.
_IDLE_IF_EMPTY = ("default", "additionalProperties")


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, Any]
    run: Callable[[Mapping[str, Any], Any], object]  # with the arguments and the context
    read_only: bool = False  # so it may run beside others
    group: str = ""  # With one, it is described only when the model asks for that group.

    @classmethod
    def of(cls, function: Callable[..., object], read_only: bool = False, group: str = "") -> "Tool":
        """Its docstring describes it, and its annotations say what the arguments must be."""
        import pydantic

        hints, parameters = get_type_hints(function, include_extras=True), inspect.signature(function).parameters
        fields: dict[str, Any] = {
            name: (hints.get(name, str), ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in parameters.items()
            if name != _CONTEXT
        }
        shape = pydantic.create_model(function.__name__, __config__=pydantic.ConfigDict(extra="forbid"), **fields)

        def run(arguments: Mapping[str, Any], context: Any) -> object:
            try:
                checked = dict(shape.model_validate(arguments))
            except pydantic.ValidationError as error:
                faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:8])
                raise LedgerhandError(f"The arguments are not valid. {'; '.join(faults)}") from None
            return function(**checked, **{_CONTEXT: context} if _CONTEXT in parameters else {})

        description = " ".join((inspect.getdoc(function) or "").split())
        return cls(function.__name__, description, _lean(shape.model_json_schema()), run, read_only, group)

    @classmethod
    def from_schema(
        cls,
        name: str,
        description: str,
        schema: Mapping[str, Any],
        function: Callable[..., object],
        read_only: bool = False,
    ) -> "Tool":
        """The function gets the arguments as the model gave them, and has to check them itself."""
        return cls(name, description, schema, lambda arguments, _: function(**arguments), read_only)

    @property
    def definition(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "input_schema": self.schema}

    def call(self, arguments: Mapping[str, Any], context: Any) -> ToolResult:
        returned = self.run(arguments, context)
        if isinstance(returned, ToolResult):
            return returned
        return ToolResult(
            returned if isinstance(returned, str) else json.dumps(returned, default=str, ensure_ascii=False)
        )


def _lean(schema: Any, is_properties: bool = False) -> Any:
    """Without what tells a model nothing, as the schemas go along with every request."""
    if isinstance(schema, list):
        return [_lean(entry) for entry in schema]
    if not isinstance(schema, dict):
        return schema
    if is_properties:
        return {name: _lean(entry) for name, entry in schema.items()}
    options = [option for option in schema.get("anyOf", ()) if option != {"type": "null"}]
    if len(options) == 1 and schema.get("default", 0) is None:
        schema = {key: value for key, value in schema.items() if key != "anyOf"} | options[0]
    kept = {key: value for key, value in schema.items() if key != "title" and (value or key not in _IDLE_IF_EMPTY)}
    return {key: _lean(value, key in ("properties", "$defs")) for key, value in kept.items()}
