"""What the timing check found."""

from typing import Literal

from ibex_dse.domain.values import Frozen

Kind = Literal["branch", "load", "store", "jump", "multiply", "divide", "extension"]
Secret = Literal["key", "message", "input", "marked", "randomness"]
"""`input` is a program's, and `marked` is what the firmware gave to `dse_secret`."""
Verdict = Literal["dependence-found", "cycles-vary", "no-dependence-found", "no-verdict"]
"""With `cycles-vary`, no instruction could be named as the cause."""

KINDS: dict[Kind, tuple[str, str]] = {
    "branch": ("branch", "branches"),
    "jump": ("jump target", "jump targets"),
    "load": ("load address", "load addresses"),
    "store": ("store address", "store addresses"),
    "multiply": ("multiplier operand", "multiplier operands"),
    "divide": ("divisor", "divisors"),
    "extension": ("extension latency", "extension latencies"),
}
"""What one is called, and several."""


class SourcePlace(Frozen):
    function: str
    file: str | None
    line: int | None
    """Null, as is the file, for code without debugging information."""

    def __str__(self) -> str:
        return f"{self.function} ({self.file}:{self.line})" if self.file else self.function


class Finding(SourcePlace):
    """The instructions of one kind, on one source line, that depend on a secret."""

    kind: Kind
    secrets: tuple[Secret, ...]
    inlined_into: tuple[SourcePlace, ...]
    """Innermost first."""
    called_from: tuple[SourcePlace, ...]
    """The first few calls that led here, each at the nearest line of the firmware's own sources."""
    address: int
    instruction: str
    """The first of them."""
    instructions: int
    executions: int
    """How often they ran on a secret, for the input with the most."""
    observed: bool
    """They were seen to act differently for two inputs. Otherwise only the flow of data shows it."""

    @property
    def place(self) -> str:
        return str(self) if self.file else f"{self.function} ({self.address:#x})"

    @property
    def where(self) -> str:
        parts = [self.place]
        parts += [f"inlined into {place}" for place in self.inlined_into]
        if self.called_from:
            parts.append("called from " + " and ".join(map(str, self.called_from)))
        return ", ".join(parts)


class CycleRange(Frozen):
    runs: int
    min: int
    max: int

    @property
    def varies(self) -> bool:
        return self.min != self.max

    def __str__(self) -> str:
        return f"{self.min:,} to {self.max:,}" if self.varies else f"{self.min:,}"


class TimingEvidence(Frozen):
    verdict: Verdict
    reason: str | None = None
    """Why there is no verdict."""
    secrets: tuple[Secret, ...] = ()
    """Those that reached the measured code."""
    inputs: int = 0
    """How many were run: the point's own, random ones and chosen ones."""
    unfinished: int = 0
    """Inputs on which a program trapped, hung or measured nothing."""
    cycles: CycleRange | None = None
    """Without dummy instructions, and so null for a program that switches them on itself."""
    refused_cycles: CycleRange | None = None
    """Of forged messages, which are compared only with each other."""
    dummy_cycles: CycleRange | None = None
    """Of the point's own input, over seeds of the dummy instructions."""
    forgeries_accepted: tuple[str, ...] = ()
    """How each forged message was made that the firmware took for right."""
    findings: tuple[Finding, ...] = ()
    findings_left_out: int = 0
    tag_verdicts: tuple[Finding, ...] = ()
    """What depends on a secret only through whether the tag was right, which is public."""


def secret_words(secrets: tuple[Secret, ...], joint: str = "and") -> str:
    return f" {joint} ".join("the marked memory" if name == "marked" else f"the {name}" for name in secrets)
