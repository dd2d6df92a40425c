"""Logging in, tokens, and the admin's view of users."""

from fastapi import APIRouter, Request, Response

from ibex_dse.api.context import COOKIE, TheCaller, TheIdentity, TheService, identity_if_any
from ibex_dse.service.accounts import credentials, users
from ibex_dse.service.accounts.credentials import (
    Identity,
    IssuedToken,
    Login,
    NewToken,
    PasswordChange,
    Token,
)
from ibex_dse.service.accounts.users import NewUser, User, UserChange
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.view import View

router = APIRouter(tags=["accounts"])


class Session(View):
    accounts: bool
    """False where no login is needed, and everyone may do everything."""
    user: User | None
    csrf_token: str | None
    """With a cookie, send it as `X-CSRF-Token` on every request but GET."""


@router.get("/session")
def get_session(request: Request, service: TheService) -> Session:
    """Whether this server needs a login, and who is logged in."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    identity = identity_if_any(
        request, token if scheme.lower() == "bearer" else None, request.cookies.get(COOKIE)
    )
    return _session(request, service, identity)


@router.post("/session")
def log_in(login: Login, request: Request, response: Response, service: TheService) -> Session:
    """Sets the session cookie. Repeated failures are answered with 429 for a while."""
    if not request.app.state.accounts:
        raise ConflictError("This server needs no login.")
    secret, identity = credentials.log_in(service.database, login, _address(request))
    response.set_cookie(
        COOKIE,
        secret,
        max_age=credentials.SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:"),
    )
    return _session(request, service, identity)


@router.delete("/session", status_code=204)
def log_out(response: Response, service: TheService, identity: TheIdentity) -> None:
    credentials.log_out(service.database, identity)
    response.delete_cookie(COOKIE)


@router.put("/session/password", status_code=204)
def change_password(
    wanted: PasswordChange, request: Request, service: TheService, identity: TheIdentity
) -> None:
    """Also ends your other browser sessions."""
    credentials.change_password(service.database, identity, wanted, _address(request))


@router.get("/tokens")
def list_tokens(service: TheService, caller: TheCaller) -> list[Token]:
    return credentials.tokens(service.database, caller)


@router.post("/tokens", status_code=201)
def create_token(new: NewToken, service: TheService, caller: TheCaller) -> IssuedToken:
    """A token acts as you, with your role."""
    return credentials.issue_token(service.database, caller, new)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: str, service: TheService, caller: TheCaller) -> None:
    credentials.revoke_token(service.database, caller, token_id)


@router.get("/users")
def list_users(service: TheService, caller: TheCaller) -> list[User]:
    """For admins."""
    return users.listing(service.database, caller)


@router.post("/users", status_code=201)
def create_user(new: NewUser, service: TheService, caller: TheCaller) -> User:
    """For admins."""
    return users.add(service.database, caller, new)


@router.patch("/users/{name}")
def update_user(name: str, wanted: UserChange, service: TheService, caller: TheCaller) -> User:
    """For admins: change the role or limits, disable, or reset the password."""
    return users.change(service.database, caller, name, wanted)


def _session(request: Request, service: TheService, identity: Identity | None) -> Session:
    if identity is None or identity.caller.user_id is None:
        return Session(accounts=request.app.state.accounts, user=None, csrf_token=None)
    user = users.describe(service.database, identity.caller.name)
    return Session(accounts=True, user=user, csrf_token=identity.csrf_token)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
