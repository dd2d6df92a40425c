"""What handlers are given: the service, and who is asking."""

import secrets
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer

from ibex_dse.api.guard import SAFE_METHODS
from ibex_dse.service.accounts import credentials
from ibex_dse.service.accounts.access import LOCAL, Caller
from ibex_dse.service.accounts.credentials import Identity
from ibex_dse.service.errors import ForbiddenError, UnauthenticatedError
from ibex_dse.service.service import Service

PREFIX = "/api/v1"
COOKIE = "ibex_dse_session"
CSRF_HEADER = "X-CSRF-Token"

_bearer = HTTPBearer(auto_error=False, scheme_name="token", description="An API token.")
_cookie = APIKeyCookie(
    name=COOKIE,
    auto_error=False,
    scheme_name="session",
    description=f"Set by logging in. A request that changes anything also sends `{CSRF_HEADER}`.",
)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]


def identity_if_any(request: Request, token: str | None, cookie: str | None) -> Identity | None:
    if not request.app.state.accounts:
        return Identity(LOCAL)
    database = request.app.state.service.database
    if token is not None:
        return credentials.identify(database, "token", token)
    return credentials.identify(database, "session", cookie) if cookie else None


def _identity(
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    cookie: Annotated[str | None, Depends(_cookie)],
) -> Identity:
    identity = identity_if_any(request, bearer.credentials if bearer else None, cookie)
    if identity is None:
        raise UnauthenticatedError(
            "This API token is unknown, expired or revoked." if bearer else "Log in, or send an API token."
        )
    if identity.csrf_token and request.method not in SAFE_METHODS:
        sent = request.headers.get(CSRF_HEADER, "")
        if not secrets.compare_digest(sent.encode(), identity.csrf_token.encode()):
            raise ForbiddenError(
                "The session's CSRF token is missing or wrong. Reload the page.", CSRF_HEADER
            )
    request.state.user = identity.caller.name
    return identity


TheIdentity = Annotated[Identity, Depends(_identity)]


async def _caller(identity: TheIdentity) -> Caller:
    return identity.caller


TheCaller = Annotated[Caller, Depends(_caller)]
