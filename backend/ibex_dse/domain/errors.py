"""The two ways in which work goes wrong."""


class InputError(ValueError):
    """A request that cannot be served. `field` is the path of the value at fault, such as `sweep.0.core`."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def within(self, parent: str) -> "InputError":
        return InputError(self.message, f"{parent}.{self.field}" if self.field else parent)

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class StepError(Exception):
    """A step that ran and failed. The message is the cause, written for the user."""
