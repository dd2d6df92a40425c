"""`ibex-dse new`: a folder to start your own extension or firmware from."""

from pathlib import Path
from typing import Annotated

import typer

from ibex_dse.catalog.uploads import local, templates
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.naming import name_for
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.interfaces import Interface
from ibex_dse.domain.upload import Kind

app = typer.Typer(no_args_is_help=True)

Folder = Annotated[
    Path, typer.Argument(metavar="NAME", help="The folder to make, which also gives the name.")
]


@app.command()
def extension(
    folder: Folder,
    interface: Annotated[
        Interface,
        typer.Option(help="The module's ports: our own, CFU-Playground's CFU, or PicoRV32's PCPI."),
    ] = "native",
) -> None:
    """One instruction: its module, manifest and C model."""
    _write("extension", folder, templates.from_template("extension", _name(folder), interface))
    print(f"Try it: ibex-dse eval --extension {folder} --algorithm ascon-128 --measure cycles")


@app.command()
def firmware(
    folder: Folder,
    origin: Annotated[
        str | None,
        typer.Option("--from", metavar="ALGORITHM/IMPLEMENTATION", help="Copy this built-in firmware."),
    ] = None,
) -> None:
    """A program with main, or a copy of a built-in implementation."""
    name = _name(folder)
    files = templates.from_built_in(origin, name) if origin else templates.from_template("firmware", name)
    _write("firmware", folder, files)
    print(f"Try it: ibex-dse eval --firmware {folder} --measure cycles")


def _name(folder: Path) -> str:
    return name_for(folder.expanduser().resolve().name)


def _write(kind: Kind, folder: Path, files: Files) -> None:
    upload = local.describe_files(files, _name(folder), kind=kind)
    folder = folder.expanduser()
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is there already and is not empty: choose another name")
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    print(f"Wrote the {kind} {upload.name} to {folder}: {', '.join(files)}")
