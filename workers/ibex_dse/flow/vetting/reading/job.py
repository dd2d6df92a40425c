"""What the reader is asked, what it answers, and what its text may hold."""

import re
from dataclasses import dataclass, field

JOB, ANSWER = "job.json", "answer.json"

SYSTEM_FUNCTIONS = frozenset(
    """
    $bits $clog2 $countbits $countones $dimensions $error $fatal $high $increment $isunknown $left $low
    $onehot $onehot0 $right $signed $size $unpacked_dimensions $unsigned $info $warning
    $ceil $floor $itor $ln $log10 $pow $rtoi $sqrt $exp $sin $cos $tan $asin $acos $atan $atan2
    """.split()  # noqa: SIM905
)
"""Each gives a value from its arguments alone, or reports a fault."""

STYLE_COMMENT = re.compile(
    r"/[/*]\s*verilator\s+(split_var|lint_o(?:n|ff)\s+(?:UNUSED|UNUSEDSIGNAL|UNUSEDPARAM|WIDTH|WIDTHCONCAT"
    r"|DECLFILENAME|UNOPTFLAT|CASE(?:INCOMPLETE|OVERLAP|WITHX|X)|VARHIDDEN|PINCONNECTEMPTY|LITENDIAN"
    r"|ASCRANGE|UNSIGNED|CMPCONST))\s*(?:\*/)?"
)
"""The only comments that are kept: they silence a warning of Verilator's, or make it faster."""


@dataclass(frozen=True)
class Job:
    folder: str
    """Where the upload's files lie."""
    sources: list[str]
    """Inside `folder`, in the order of the manifest."""
    headers: str
    """A folder with Ibex's headers, which the upload may include too."""
    module: str
    prefix: str
    """Goes before the name of each module and package."""
    surroundings: list[str]
    """The files that hold the socket and what it offers."""
    top: str


@dataclass
class Answer:
    text: str = ""
    errors: list[str] = field(default_factory=list)
    """Faults after which no other tool can read the text."""
    refusals: list[str] = field(default_factory=list)
    """Constructs that were taken out of the text, so that the other checks can still run."""
    warnings: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """For each name that was changed, the user's."""
    preset: dict[str, str] = field(default_factory=dict)
    """The place of each variable that lost an initial value other than zero, by its path below the top."""
    counters: list[str] = field(default_factory=list)
    """The paths of the variables that count `for` loops, which several blocks may share."""
