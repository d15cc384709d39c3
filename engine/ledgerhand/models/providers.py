"""A client for each provider, and what its failures mean."""

import os
from collections.abc import Callable
from typing import Any

from ledgerhand.background import in_a_thread
from ledgerhand.models.messages import ModelError
from ledgerhand.models.settings import PROVIDERS, ModelSettings
from ledgerhand.models.sign_in import SignIn

_ADDRESSES = {"anthropic": "https://api.anthropic.com", "deepseek": "https://api.deepseek.com/anthropic"}
_PASSING = ("overloaded_error", "api_error", "rate_limit_error", "timeout_error")
_ADVICE = {
    401: "The key or sign-in was not accepted. Enter it again.",
    402: "The account has no credit left.",
    403: "This account may not use the model. On Foundry it needs the Azure AI User or Cognitive Services User role.",
    404: "The model or deployment was not found. Check its name, and the address.",
    413: "The request is too large. Send fewer pages or pictures, or start a new conversation.",
    429: "The account's rate limit is used up. Try again later.",
}


def client_for(settings: ModelSettings, sign_in: SignIn) -> Any:
    """Blocks while the client is imported. It uses the system's certificates and proxy, and retries nothing itself."""
    import anthropic

    provider, key, address = settings.provider, settings.key(), settings.base_url or None
    if provider == "foundry":
        if not (address or settings.resource):
            raise ModelError("Microsoft Foundry needs the resource's name or its address.")
        where: dict[str, Any] = {"base_url": address or f"https://{settings.resource}.services.ai.azure.com/anthropic/"}
        who: dict[str, Any] = (
            {"api_key": key} if key else {"azure_ad_token_provider": lambda: in_a_thread(sign_in.token)}
        )
        return anthropic.AsyncAnthropicFoundry(**where, **who, max_retries=0)
    if provider == "bedrock":
        if not settings.region:
            raise ModelError("Amazon Bedrock needs a region, such as eu-central-1.")
        return anthropic.AsyncAnthropicBedrock(
            aws_region=settings.region, api_key=key or None, base_url=address, max_retries=0
        )
    if not key:
        raise ModelError(
            f"There is no key for {PROVIDERS[provider]}. Enter one in the settings, or set {provider.upper()}_API_KEY."
        )
    return anthropic.AsyncAnthropic(api_key=key, base_url=address or _ADDRESSES[provider], max_retries=0)


def litellm_caller(settings: ModelSettings) -> Callable[..., Any]:
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # It would fetch a price list as it is imported.
    try:
        import litellm
    except ImportError:
        raise ModelError("Other providers need LiteLLM: install ledgerhand[litellm].") from None
    if not settings.model:
        raise ModelError("LiteLLM needs the model's name, such as openai/gpt-5.")
    where: dict[str, Any] = {"api_key": settings.key() or None, "api_base": settings.base_url or None, "max_retries": 0}
    return lambda **request: litellm.anthropic.messages.acreate(**request, **where)


def is_passing(error: Exception) -> bool:
    """Whether the same call may work in a moment. An overload in mid-stream comes with status 200."""
    import anthropic

    status = getattr(error, "status_code", 0)
    dropped = isinstance(error, anthropic.APIConnectionError | ConnectionError)
    return dropped or status in (408, 409, 429) or status >= 500 or getattr(error, "type", None) in _PASSING


def wait_asked_for(error: Exception) -> float:
    try:
        return float(error.response.headers["retry-after"])  # type: ignore[attr-defined]
    except (AttributeError, LookupError, ValueError):
        return 0


def explained(error: Exception, settings: ModelSettings) -> ModelError:
    if isinstance(cause := error.__cause__ or error, ModelError):
        return cause
    provider, status = PROVIDERS[settings.provider], getattr(error, "status_code", 0)
    if status in _ADVICE:
        text = f"{provider}: {_ADVICE[status]}"
    elif not is_passing(error):
        text = f"{provider} turned the request down: {str(error)[:400]}"
    elif status:
        text = f"{provider} is overloaded or failing. Try again later."
    else:
        text = f"{provider} cannot be reached, or broke off ({cause!s:.200}). Check the address, network and proxy."
    key = settings.key()
    return ModelError(text.replace(key, "[key]") if key else text)
