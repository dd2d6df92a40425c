"""Requests that may need much memory take turns, so that several together cannot exhaust it.

One that waits holds no thread, so all other requests are answered meanwhile. A turn begins once the body has
arrived, and ends as the reply begins: a slow client keeps nobody waiting.
"""

import re
from dataclasses import dataclass
from http import HTTPStatus

import anyio
from anyio.lowlevel import RunVar
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ibex_dse.api.errors import refusal

WAIT_SECONDS = 120

_BUSY = "The server is busy with other large requests. Send this one again shortly."
_SMALL_BODY_BYTES = 256 * 2**10


@dataclass(frozen=True)
class _Lane:
    at_once: int
    semaphore: RunVar[anyio.Semaphore]


_HEAVY = _Lane(3, RunVar("heavy"))
# These are quick, so they must not wait for the heavy ones. Yet each may hold a large study's sweeps.
_LIGHT = _Lane(6, RunVar("light"))

# Each is matched against a request's method and path. The first kind always reads its body.
_HEAVY_WITH_A_BODY = re.compile(
    r"POST /api/v1/(studies(/preview|/format|/parse|/import|/[^/]+/(sweeps(/preview)?|baselines))?"
    r"|points/[^/]+/suggestions|exports|layouts|speed-mappings|best-builds|technologies|uploads(/preview)?)"
    r"|PATCH /api/v1/uploads/.+"
)
_HEAVY_WITHOUT_A_BODY = re.compile(
    r"POST /api/v1/studies/[^/]+/(duplicate|measure-again)"
    r"|(GET|DELETE) /api/v1/studies/[^/]+/sweeps/.+"
    r"|GET /api/v1/studies/[^/]+/(points|best|front|rates|comparison|differences|[a-z]+\.[a-z]+)"
    r"|GET /api/v1/uploads/.+/files\.zip"
)
_LIGHT_WITH_A_BODY = re.compile(r"PATCH /api/v1/studies/[^/]+")
_LIGHT_WITHOUT_A_BODY = re.compile(
    r"GET /api/v1/studies/[^/]+(/table)?|POST /api/v1/studies/[^/]+/(cancel|retry)"
)


class Turns:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = f"{scope['method']} {scope['path']}"
        turn, received = _Turn(), 0

        async def receive_in_turn() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            is_whole = message["type"] == "http.request" and not message.get("more_body")
            if is_whole and not await turn.take(_lane_after_the_body(request, received)):
                raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, _BUSY)
            return message

        async def send_after_turn(message: Message) -> None:
            turn.end()
            await send(message)

        try:
            if await turn.take(_lane_from_the_start(request)):
                await self._app(scope, receive_in_turn, send_after_turn)
            else:
                await refusal("unavailable", _BUSY)(scope, receive, send)
        finally:
            turn.end()


def _lane_from_the_start(request: str) -> _Lane | None:
    if _HEAVY_WITHOUT_A_BODY.fullmatch(request):
        return _HEAVY
    return _LIGHT if _LIGHT_WITHOUT_A_BODY.fullmatch(request) else None


def _lane_after_the_body(request: str, body_bytes: int) -> _Lane | None:
    if body_bytes > _SMALL_BODY_BYTES or _HEAVY_WITH_A_BODY.fullmatch(request):
        return _HEAVY
    return _LIGHT if _LIGHT_WITH_A_BODY.fullmatch(request) else None


class _Turn:
    def __init__(self) -> None:
        self._held: anyio.Semaphore | None = None
        self._ended = False

    async def take(self, lane: _Lane | None) -> bool:
        """False if it did not come in time."""
        if lane is None or self._held or self._ended:
            return True
        semaphore = lane.semaphore.get(anyio.Semaphore(lane.at_once))
        lane.semaphore.set(semaphore)
        with anyio.move_on_after(WAIT_SECONDS):
            await semaphore.acquire()
            self._held = semaphore
        return self._held is not None

    def end(self) -> None:
        if self._held:
            self._held.release()
        self._held, self._ended = None, True
