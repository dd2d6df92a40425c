"""Refusals that a user can act on, besides `InputError`.

The API gives each its status; the command line prints the message.
"""

DISK_FULL = (
    "The server's disk is full. Delete a study, or have an admin run `ibex-dse cache prune --size 1GiB`."
)


class ServiceError(Exception):
    code = "invalid"

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class UnauthenticatedError(ServiceError):
    code = "unauthenticated"


class ForbiddenError(ServiceError):
    code = "forbidden"


class NotFoundError(ServiceError):
    code = "not_found"


class ConflictError(ServiceError):
    code = "conflict"


class OverLimitError(ServiceError):
    code = "over_limit"


class TooLargeError(ServiceError):
    code = "too_large"


class UnavailableError(ServiceError):
    code = "unavailable"


class ThrottledError(ServiceError):
    code = "throttled"

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds
