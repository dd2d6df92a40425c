"""What every request passes first: its Host, its Origin and the size of its body."""

import logging
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from fastapi.responses import Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ibex_dse.api.errors import refusal
from ibex_dse.api.turns import Turns
from ibex_dse.service.settings import is_loopback

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")

_log = logging.getLogger("ibex_dse.requests")

_ON_EVERY_REPLY = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, *, accounts: bool, body_bytes: int, uploads: Mapping[str, int]) -> None:
        self._app = app
        self._in_turn = Turns(app)
        self._accounts = accounts
        self._body_bytes = body_bytes
        self._uploads = uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        limit = self._uploads.get(scope["path"], self._body_bytes)
        too_large = f"The request is larger than the limit of {limit / 2**20:g} MiB."
        received, started = 0, time.perf_counter()

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _ON_EVERY_REPLY.items():
                    MutableHeaders(scope=message).setdefault(name, value)
                _log_request(scope, message["status"], time.perf_counter() - started)
            await send(message)

        headers = Headers(scope=scope)
        refused = self._refuse_foreign(scope["method"], headers)
        if refused is None and int(headers.get("content-length", 0)) > limit:
            refused = refusal("too_large", too_large)
        await (refused or self._in_turn)(scope, receive_within_limit, send_with_headers)

    def _refuse_foreign(self, method: str, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # With no login, these are all that stands between the API and any page that the user opens.
        if not self._accounts and not is_loopback(_host_name(host)):
            message = "Without accounts this server answers only to localhost. Set IBEX_DSE_ACCOUNTS=true."
            return refusal("forbidden", message, "Host")
        checked = not self._accounts or method not in SAFE_METHODS
        if checked and origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            message = "A page of another origin may not call this API. A proxy must pass Host on unchanged."
            return refusal("forbidden", message, "Origin")
        return None


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _log_request(scope: Scope, status: int, seconds: float) -> None:
    # Dashboards poll every second; their reads would drown the rest.
    level = logging.DEBUG if scope["method"] in SAFE_METHODS and status < 400 else logging.INFO
    facts = {
        "method": scope["method"],
        "path": scope["path"],
        "status": status,
        "milliseconds": round(seconds * 1000),
        "user": scope.get("state", {}).get("user"),
    }
    _log.log(level, "%s %r %d", scope["method"], scope["path"], status, extra=facts)
