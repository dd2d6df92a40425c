"""`eval`'s input and output as files of raw bytes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ibex_dse.cli.measuring.output import writing
from ibex_dse.cli.measuring.progress import note
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.workload import MAX_DATA_BYTES


def _file(text: str) -> Any:
    return Option(metavar="FILE", help=text, rich_help_panel="Workload")


MessageFileOption = Annotated[Path | None, _file("The message, or a program's input, as raw bytes.")]
ExpectedFileOption = Annotated[Path | None, _file("The expected output as raw bytes.")]
SaveOutputOption = Annotated[Path | None, _file("Write the output as raw bytes.")]


def from_raw_file(path: Path | None, given: str | None, flag: str) -> str | None:
    """The hex for `flag`, from the file if there is one."""
    if path is None:
        return given
    if given is not None:
        raise InputError(f"give {flag} or {flag}-file, not both", f"{flag}-file")
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(2 * MAX_DATA_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", f"{flag}-file") from None
    if len(data) > 2 * MAX_DATA_BYTES:
        raise InputError(f"{path} is far beyond the limit of {MAX_DATA_BYTES:,} bytes", f"{flag}-file")
    return data.hex()


def save_outputs(reports: Sequence[PointReport], path: Path) -> None:
    """Outputs that differ go to numbered files, in the order of the points."""
    outputs = {n: each.output_hex for n, each in enumerate(reports, start=1) if each.output_hex is not None}
    if not outputs:
        note(f"There is no output, so {path} was not written.")
    alike = len(set(outputs.values())) == 1
    targets = {path if alike else path.with_stem(f"{path.stem}-{n}"): text for n, text in outputs.items()}
    for target, text in targets.items():
        with writing(target, "--save-output"):
            target.write_bytes(bytes.fromhex(text))
        note(f"Wrote {len(text) // 2:,} bytes to {target}.")
