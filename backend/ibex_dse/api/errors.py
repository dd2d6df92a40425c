"""The one shape of every error."""

import errno
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import Field
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from starlette.exceptions import HTTPException

from ibex_dse.domain.complaints import complaint, field_of
from ibex_dse.domain.errors import InputError
from ibex_dse.service.errors import DISK_FULL, ServiceError, ThrottledError
from ibex_dse.service.view import View

_log = logging.getLogger(__name__)

_STATUS = {
    "malformed": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "over_limit": 409,
    "too_large": 413,
    "invalid": 422,
    "throttled": 429,
    "internal": 500,
    "unavailable": 503,
}


class Problem(View):
    field: str | None = Field(examples=["sweep.0.algorithm"])
    message: str = Field(examples=["Unknown algorithm 'ascon-182'. Did you mean ascon-128?"])


class Error(Problem):
    code: str = Field(examples=["invalid"], description=f"One of: {', '.join(_STATUS)}.")
    problems: list[Problem]
    """Everything found wrong; the first is repeated in `field` and `message`."""


class ErrorReply(View):
    error: Error


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": ErrorReply, "description": HTTPStatus(status).phrase}
    for status in (400, 401, 403, 404, 409, 413, 422, 429, 503)
}


def reply(code: str, problems: Sequence[Problem], headers: Mapping[str, str] | None = None) -> Response:
    error = Error(code=code, field=problems[0].field, message=problems[0].message, problems=list(problems))
    return Response(ErrorReply(error=error).model_dump_json(), _STATUS[code], headers, "application/json")


def refusal(code: str, message: str, field: str | None = None) -> Response:
    return reply(code, [_problem(field, message)])


def install(app: FastAPI) -> None:
    @app.exception_handler(ServiceError)
    def refused(_request: Request, error: ServiceError) -> Response:
        headers = {"WWW-Authenticate": "Bearer"} if error.code == "unauthenticated" else {}
        if isinstance(error, ThrottledError):
            headers["Retry-After"] = str(error.seconds)
        return reply(error.code, [_problem(error.field, error.message)], headers)

    @app.exception_handler(InputError)
    def bad_input(_request: Request, error: InputError) -> Response:
        return refusal("invalid", error.message, error.field)

    @app.exception_handler(RequestValidationError)
    def invalid(_request: Request, error: RequestValidationError) -> Response:
        return reply("invalid", [_explain(detail) for detail in error.errors()[:20]])

    @app.exception_handler(HTTPException)
    def unroutable(_request: Request, error: HTTPException) -> Response:
        if _is_lack_of_space(error.__cause__):  # while a form's file was spooled
            return refusal("unavailable", DISK_FULL)
        code = next((code for code, status in _STATUS.items() if status == error.status_code), "malformed")
        return reply(code, [_problem(None, error.detail)], error.headers)

    @app.exception_handler(OperationalError)
    @app.exception_handler(InterfaceError)
    @app.exception_handler(PoolTimeoutError)
    def no_database(_request: Request, error: Exception) -> Response:
        cause = str(getattr(error, "orig", error))
        _log.error("the database failed: %s", cause)
        if "disk is full" in cause or "No space left" in cause:
            return refusal("unavailable", DISK_FULL)
        return refusal("unavailable", "The database cannot be reached. Try again shortly.")

    @app.exception_handler(OSError)
    def no_room(_request: Request, error: OSError) -> Response:
        if not _is_lack_of_space(error):
            raise error
        return refusal("unavailable", DISK_FULL)

    @app.exception_handler(Exception)
    def unexpected(_request: Request, _error: Exception) -> Response:
        return refusal("internal", "The server failed. Its log has the cause.")


def _is_lack_of_space(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def _explain(detail: Mapping[str, Any]) -> Problem:
    if detail["type"] == "json_invalid":
        return _problem(
            None, f"The body is not JSON: {detail['ctx']['error']} at character {detail['loc'][-1]}."
        )
    return _problem(field_of(detail["loc"][1:]), complaint(detail))


def _problem(field: str | None, message: str) -> Problem:
    # Both may quote the request, and JSON can spell lone surrogates that UTF-8 cannot.
    return Problem(
        field=field and field.encode(errors="replace").decode(),
        message=message.encode(errors="replace").decode(),
    )
