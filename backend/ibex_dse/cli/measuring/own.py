"""`--firmware` and `--extension`: files on this machine, kept as uploads for the run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ibex_dse.catalog.uploads import local
from ibex_dse.cli.measuring.progress import note
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.upload import Kind, Upload
from ibex_dse.settings import Settings

_PANEL = "Your own"

FirmwareOption = Annotated[
    list[Path] | None,
    Option(
        metavar="PATH",
        help="A folder, zip, ELF or source file; repeat it for loose files.",
        rich_help_panel=_PANEL,
    ),
]
FirmwareNameOption = Annotated[
    str | None,
    Option(metavar="NAME", help="Default: the manifest's, or from the path.", rich_help_panel=_PANEL),
]
ExtensionOption = Annotated[
    list[Path] | None,
    Option(metavar="PATH", help="A folder or zip with an extension.toml.", rich_help_panel=_PANEL),
]


def take_own(
    flags: dict[str, Any],
    firmware: Sequence[Path] | None,
    name: str | None,
    extensions: Sequence[Path] | None,
) -> None:
    """Keeps them, and makes the flags of the axes name them."""
    flags["extensions"] = [*(flags["extensions"] or ()), *(each.id for each in take_extensions(extensions))]
    if upload := take_firmware(firmware, flags["algorithm"], name):
        flags["algorithm"] = upload.claims if upload.implementation else upload.id
        others = flags["implementation"]
        flags["implementation"] = f"{upload.id},{others}" if others else upload.id
    if not flags["algorithm"]:
        raise InputError("name an algorithm from `ibex-dse catalog`, or give --firmware", "--algorithm")


def take_extensions(paths: Sequence[Path] | None) -> list[Upload]:
    return [_take("extension", [path]) for path in paths or ()]


def take_firmware(
    paths: Sequence[Path] | None, claims: str | None = None, name: str | None = None
) -> Upload | None:
    if name and not paths:
        raise InputError("it needs --firmware", "--firmware-name")
    return _take("firmware", paths, claims, name) if paths else None


def _take(kind: Kind, paths: Sequence[Path], claims: str | None = None, name: str | None = None) -> Upload:
    try:
        upload = local.add_paths(Settings(), paths, kind, name, claims)
    except InputError as error:
        flags = {"algorithm": "--algorithm"} | ({"name": "--firmware-name"} if kind == "firmware" else {})
        raise InputError(error.message, flags.get(error.field or "", f"--{kind}")) from None
    note(f"{upload.id}: {upload.summary}")
    return upload
