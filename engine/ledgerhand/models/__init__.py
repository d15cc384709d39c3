"""Language models: who provides one, how it is called, and what that costs. Nothing heavy is imported until a call."""

from ledgerhand.models.messages import Model, ModelError, ModelUsed, Reply, Request, Usage
from ledgerhand.models.settings import PROVIDERS, ModelSettings

__all__ = ["PROVIDERS", "Model", "ModelError", "ModelSettings", "ModelUsed", "Reply", "Request", "Usage"]
