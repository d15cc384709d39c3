"""One hidden browser with one page in front, whose every request goes past the guard."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ledgerhand.background import Background, in_a_thread
from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.job import Job
from ledgerhand.ui import ApproveAction
from ledgerhand.web.guard import Approve, Guard, Request
from ledgerhand.web.launching import launched
from ledgerhand.web.sign_ins import SignIns
from ledgerhand.web.sites import site_of

Result = TypeVar("Result")
SECONDS = 45  # for one step, without the time that the person takes to answer
LARGEST_DOWNLOAD = 200_000_000
_QUIET_SECONDS, _LONGEST_SETTLING = 0.3, 5
_SAVED_KINDS = ("application/pdf", "application/xml", "text/xml")  # which a browser would only show
# These would talk to other computers past the guard.
_SIDE_DOORS = "RTCPeerConnection webkitRTCPeerConnection WebTransport WebSocketStream Worker SharedWorker".split()


class Download(NamedTuple):
    name: str
    url: str
    data: bytes


class Seen(NamedTuple):
    lines: list[str]
    remarks: list[str]
    downloads: list[Download]


class Browser:
    def __init__(self, sign_ins: SignIns) -> None:
        self._sign_ins, self._guard, self._background = sign_ins, Guard(), Background()
        self._context: Any = None
        self._controls: list[tuple[Any, int, dict[str, Any]]] = []  # a frame's elements, the place among them, facts
        self._downloads: list[Any] = []
        self._remarks: list[str] = []
        self._deciding, self._last_request, self._can_reload = 0, 0.0, False

    def close(self) -> None:
        self._background.close()

    def open(self, url: str, approve: Approve, job: Job) -> Seen:
        async def go() -> None:
            self._guard.typed.clear()
            await self._decide(lambda: self._guard.check_composed(url))
            await self._start()
            await self._page.goto(url)

        return self._step(go, approve, job)

    def read(self, approve: Approve, job: Job) -> Seen:
        return self._step(lambda: self._page.wait_for_load_state(), approve, job)  # noqa: PLW0108 - the page is looked up later

    def back(self, approve: Approve, job: Job) -> Seen:
        return self._step(lambda: self._page.close() if self._is_a_fresh_tab else self._page.go_back(), approve, job)

    def click(self, number: int, approve: Approve, job: Job) -> Seen:
        async def press() -> None:
            self._guard.is_clicking = True
            await (await self._element(number)).click()

        return self._step(press, approve, job)

    def type(self, number: int, text: str, enter: bool, approve: Approve, job: Job) -> Seen:
        async def fill() -> None:
            element, facts = await self._element(number), self._controls[number - 1][2]
            if facts["secret"] or await element.evaluate("field => field.type === 'password'"):
                raise Refused("That is a password or payment field, which is never typed into. Use web_sign_in.")
            self._guard.typed |= {text.strip()} - {""}
            await (element.select_option(label=text) if facts["kind"] == "select" else element.fill(text))
            if enter:
                await element.press("Enter")

        return self._step(fill, approve, job)

    def picture(self, whole: bool, job: Job) -> bytes:
        data: bytes = self._background.run(self._patiently(lambda: self._page.screenshot(full_page=whole)), job)
        return data

    def sign_in(self, url: str, approve: Approve, job: Job) -> bool:
        """In a window of its own, which the model never sees. False where it cannot be kept for later."""

        async def let_them() -> list[Any]:
            await in_a_thread(lambda: self._guard.check_composed(url))
            async with launched(visible=True) as browser:
                context = await browser.new_context(no_viewport=True)
                await (await context.new_page()).goto(url)
                wish = f"Sign in to {site_of(url)} in the browser that has opened, and leave it open. Are you signed in"
                await in_a_thread(lambda: approve(ApproveAction(wish)))
                host = site_of(url).rsplit(":", 1)[0]
                found = await context.cookies()
            own = [one for one in found if f".{host}".endswith("." + one["domain"].lstrip(".").removeprefix("www."))]
            await self._start()
            await self._context.add_cookies(own)
            return own

        self._guard.approve = approve
        try:
            return self._sign_ins.keep(site_of(url), self._background.run(let_them(), job))
        finally:
            self._guard.approve = None

    @property
    def _page(self) -> Any:
        if not (self._context and self._context.pages):
            raise LedgerhandError("No page is open. Use web_open.")
        return self._context.pages[-1]

    @property
    def _is_a_fresh_tab(self) -> bool:
        return bool(self._context) and len(self._context.pages) > 1

    async def _start(self) -> None:
        if not self._context:
            browser = await self._background.hold(launched())
            # Playwright's own routes do not see redirects. The whole browser's channel does.
            channel = await browser.new_browser_cdp_session()
            channel.on("Fetch.requestPaused", lambda event: self._on_paused(channel, event))
            stages = [{"requestStage": "Request"}, {"requestStage": "Response", "resourceType": "Document"}]
            await channel.send("Fetch.enable", {"patterns": stages})
            context = await browser.new_context(service_workers="block", accept_downloads=True)
            context.set_default_timeout(0)
            context.on("page", lambda page: page.on("download", lambda download: self._downloads.append(download)))  # noqa: PLW0108 - Playwright marks its handlers
            await context.add_init_script("".join(f"delete window.{name};" for name in _SIDE_DOORS))
            await context.route_web_socket("**", lambda socket: socket.close())
            await context.add_cookies(
                [one for own in (await in_a_thread(self._sign_ins.cookies)).values() for one in own]
            )
            self._context = context
        if not self._context.pages:
            await self._context.new_page()

    async def _on_paused(self, channel: Any, event: dict[str, Any]) -> None:
        self._last_request, identity = asyncio.get_running_loop().time(), {"requestId": event["requestId"]}
        with suppress(Exception):  # The page may be gone. A request that gets no answer is never sent.
            if "responseStatusCode" in event or "responseErrorReason" in event:
                await channel.send(*_as_download(event, identity))
                return
            asked, is_page = event["request"], event["resourceType"] == "Document"
            body = asked.get("postData", "(a file, or other data that cannot be shown)" * asked.get("hasPostData", 0))
            try:
                await self._decide(lambda: self._guard.check(Request(asked["url"], asked["method"], body, is_page)))
            except LedgerhandError as error:
                self._remarks += [str(error)] * (is_page or asked["method"] != "GET")
                await channel.send("Fetch.failRequest", identity | {"errorReason": "Aborted"})
            else:
                self._can_reload = asked["method"] == "GET" if is_page else self._can_reload
                await channel.send("Fetch.continueRequest", identity)

    async def _decide(self, decision: Callable[[], Result]) -> Result:
        self._deciding += 1
        try:
            return await in_a_thread(decision)
        finally:
            self._deciding, self._last_request = self._deciding - 1, asyncio.get_running_loop().time()

    def _step(self, act: Callable[[], Awaitable[object]], approve: Approve, job: Job) -> Seen:
        async def step() -> Seen:
            await self._settled(act)
            with suppress(LedgerhandError):  # The page is read without those parts.
                if await self._decide(self._guard.ask_about_wanted) and self._can_reload and not self._guard.typed:
                    await self._settled(self._page.reload)
            downloads = [await _fetched(download) for download in self._downloads]
            return Seen(await self._lines(), list(dict.fromkeys(self._remarks)), downloads)

        self._guard.approve, self._remarks, self._downloads = approve, [], []
        try:
            return self._background.run(self._patiently(step), job)
        finally:
            self._guard.approve, self._guard.is_clicking = None, False

    async def _settled(self, act: Callable[[], Awaitable[object]]) -> None:
        try:
            await act()
        except LedgerhandError:
            raise
        except Exception as error:  # noqa: BLE001 - A refusal and a download both end a navigation with one.
            if not (self._remarks or "Download is starting" in str(error)):
                self._remarks.append(str(error).splitlines()[0])
        now = asyncio.get_running_loop().time
        self._last_request, latest = now(), now() + _LONGEST_SETTLING
        while self._deciding or now() < min(self._last_request + _QUIET_SECONDS, latest):
            latest = now() + _LONGEST_SETTLING if self._deciding else latest
            await asyncio.sleep(0.05)
        self._guard.is_clicking = False

    async def _patiently(self, work: Callable[[], Awaitable[Result]]) -> Result:
        task, waited = asyncio.ensure_future(work()), 0
        try:
            while not (await asyncio.wait([task], timeout=1))[0]:
                if (waited := waited + (not self._deciding)) > SECONDS:
                    raise LedgerhandError(f"The page did not respond within {SECONDS} seconds.")
            return task.result()
        finally:
            task.cancel()

    async def _element(self, number: int) -> Any:
        if not 1 <= number <= len(self._controls):
            raise LedgerhandError(f"The page has no control {number}. Read it again with web_page.")
        elements, at, _ = self._controls[number - 1]
        return await elements.evaluate_handle("(seen, at) => seen.elements[at]", at)

    async def _lines(self) -> list[str]:
        script = (files("ledgerhand_resources") / "page_text.js").read_text("utf-8")
        while self._is_a_fresh_tab and self._page.url in ("about:blank", "", ":"):  # It only began a download.
            await self._page.close()
        await self._page.wait_for_load_state("domcontentloaded")
        lines, self._controls = [f"{await self._page.title()} ({self._page.url})"], []
        for frame in self._page.frames:
            if frame.parent_frame and not (frame.url and await (await frame.frame_element()).is_visible()):
                continue
            seen = await frame.evaluate_handle(script, len(self._controls) + 1)
            text, controls = await seen.evaluate("seen => [seen.text, seen.controls]")
            self._controls += [(seen, at, facts) for at, facts in enumerate(controls)]
            self._guard.links |= {facts["link"] for facts in controls}
            lines += [f"--- a frame: {frame.url[:200]} ---"] * bool(frame.parent_frame)
            lines += filter(None, (" ".join(line.split()) for line in text.splitlines()))
        return lines


def _as_download(event: dict[str, Any], identity: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    headers = {header["name"].lower(): header["value"] for header in event.get("responseHeaders", ())}
    if event.get("responseStatusCode") != 200 or not headers.get("content-type", "").lower().startswith(_SAVED_KINDS):
        return "Fetch.continueRequest", identity
    name = headers.get("content-disposition", "").partition(";")[2]
    listed = [
        {"name": key, "value": value}
        for key, value in (headers | {"content-disposition": f"attachment;{name}"}).items()
    ]
    return "Fetch.continueResponse", identity | {"responseCode": 200, "responseHeaders": listed}


async def _fetched(download: Any) -> Download:
    file = Path(await download.path())
    if file.stat().st_size > LARGEST_DOWNLOAD:
        raise Refused(f"{download.suggested_filename} is larger than {LARGEST_DOWNLOAD // 10**6} MB.")
    return Download(download.suggested_filename, download.url, await in_a_thread(file.read_bytes))
