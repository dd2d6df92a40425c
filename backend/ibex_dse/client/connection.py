"""Requests to a server, with its refusals as errors, and patience while it restarts."""

import os
import re
import ssl
import time
from pathlib import Path
from typing import Any

import httpx

from ibex_dse.domain.errors import InputError

SERVER = "server"
"""The field of an error that lies with the server's address."""

# A server that has answered once may be away this long, as for an upgrade.
_PATIENCE_SECONDS = 600

_CA_FILE = "IBEX_DSE_CA_FILE"
_TRUST_ADVICE = f"If the lab makes its own certificate, ask for its root.crt and name that file in {_CA_FILE}"
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(/.*)?", re.IGNORECASE)


class Connection:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = _with_scheme(url).rstrip("/").removesuffix("/api/v1")
        token = (token or os.environ.get("IBEX_DSE_TOKEN", "")).strip()
        try:
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            self._client = httpx.Client(
                base_url=f"{self.url}/api/v1", headers=headers, timeout=300, verify=_trust()
            )
        except (httpx.InvalidURL, UnicodeError) as error:
            raise InputError(f"the URL or IBEX_DSE_TOKEN is not valid: {error}", SERVER) from None
        self._answered_at: float | None = None

    def json(self, method: str, path: str, **request: Any) -> Any:
        response = self.send(method, path, **request)
        try:
            return response.json()
        except ValueError:
            raise self._stranger(response) from None

    def send(self, method: str, path: str, **request: Any) -> httpx.Response:
        while True:
            try:
                response = self._client.request(method, path, **request)
                if response.status_code not in (502, 503, 504):
                    self._answered_at = time.monotonic()
                    return self._accepted(response)
                cause = f"{response.status_code} {response.reason_phrase}"
            except httpx.TransportError as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise InputError(f"{self.url} is not trusted: {error}. {_TRUST_ADVICE}", SERVER) from None
                cause = str(error) or type(error).__name__
            if self._answered_at is None or time.monotonic() - self._answered_at > _PATIENCE_SECONDS:
                raise InputError(f"cannot reach {self.url}: {cause}", SERVER)
            time.sleep(2)

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        if response.status_code == 401:
            raise InputError(
                "the server needs a valid API token: make one in its dashboard", "IBEX_DSE_TOKEN"
            )
        if response.is_redirect:
            raise InputError(f"{self.url} redirects to {response.headers.get('location')}", SERVER)
        try:
            error = response.json()["error"]
            refusal = InputError(error["message"], error["field"])
        except (ValueError, KeyError, TypeError):
            refusal = self._stranger(response)
        raise refusal

    def _stranger(self, response: httpx.Response) -> InputError:
        return InputError(f"{self.url} does not answer as ibex-dse does ({response.status_code})", SERVER)


def _with_scheme(url: str) -> str:
    """A token leaves this machine in the clear only if the address says http:// itself."""
    if "://" in url:
        return url
    return f"http://{url}" if _LOOPBACK.fullmatch(url) else f"https://{url}"


def _trust() -> ssl.SSLContext:
    """The public authorities, those that this machine trusts, and the lab's own."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    if file := os.environ.get(_CA_FILE):
        try:
            context.load_verify_locations(Path(file).expanduser())
        except OSError as error:
            raise InputError(
                f"cannot read a PEM certificate from {file}: {error.strerror}", _CA_FILE
            ) from None
    return context
