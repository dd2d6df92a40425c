"""Finds a subcommand and imports it only when it is wanted, so that each starts quickly."""

import io
import sys
from importlib.metadata import EntryPoint, entry_points, version
from typing import Annotated

import typer
from pydantic import ValidationError

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.settings import Settings

_GROUP = "ibex_dse.commands"

_OWN = {
    "catalog": "ibex_dse.cli.catalog:catalog",
    "tech": "ibex_dse.cli.tech:app",
    "new": "ibex_dse.cli.new:app",
    "upload": "ibex_dse.cli.upload:app",
    "migrate": "ibex_dse.cli.migrate:migrate",
    "user": "ibex_dse.cli.user:app",
    "backup": "ibex_dse.cli.backup:backup",
    "restore": "ibex_dse.cli.backup:restore",
}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # In an ASCII locale, a unit such as µs must not cost the user a finished run.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app = _application(sys.argv[1:])
        _check_environment()
        app(prog_name="ibex-dse")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def _application(arguments: list[str]) -> typer.Typer:
    commands = {name: EntryPoint(name, target, _GROUP) for name, target in _OWN.items()}
    commands |= {entry.name: entry for entry in entry_points(group=_GROUP)}
    if arguments and not arguments[0].startswith("-"):
        commands = {arguments[0]: commands[resolve(arguments[0], commands, "command")]}
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name, entry in commands.items():
        command = entry.load()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _check_environment() -> None:
    try:
        Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(first["msg"], f"IBEX_DSE_{first['loc'][0]}".upper()) from None


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ibex-dse {version('ibex-dse')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Power, performance and area of cryptography on the Ibex RISC-V core."""
