"""Finds a subcommand and imports it only when it is wanted, so that each starts quickly."""

import io
import sys
from contextlib import suppress
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Annotated

import typer

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve

# For each, its function or Typer app in this package, and what it does.
_COMMANDS = {
    "serve": ("serve:serve", "Serve the dashboard and the API and, when embedded, run the workers."),
    "eval": (
        "evaluate:evaluate",
        "Measure one point, with no server. Values with commas between them sweep an axis.",
    ),
    "run": ("run:run", "Run a study on this machine, or on a server."),
    "suggest": ("suggest:suggest", "Find instructions for one firmware, build them, and measure each set."),
    "reproduce": (
        "reproduce:reproduce",
        "Measure a paper's tables beside its figures, or an archive's study beside its results.",
    ),
    "catalog": (
        "catalog:catalog",
        "List cores, parameters, extensions, algorithms, implementations, technologies and metrics.",
    ),
    "tech": ("tech:app", "Install, add, list and remove technologies."),
    "new": ("new:app", "Start your own extension or firmware, from files that work."),
    "upload": ("upload:app", "Keep your own firmware and extensions, for studies to name."),
    "doctor": ("doctor:doctor", "Name each missing tool, and how to get it."),
    "cache": ("cache:app", "Show or shrink the step cache. Stored results and their logs are never removed."),
    "worker": (
        "worker:worker",
        "Run steps for a lab server. It needs IBEX_DSE_DATABASE_URL, IBEX_DSE_BROKER_URL "
        "and the shared home.",
    ),
    "user": ("user:app", "Add, disable and reset accounts, and set their limits."),
    "migrate": ("migrate:migrate", "Create the database, or bring it to this release's schema."),
    "backup": (
        "backup:backup",
        "Save accounts, studies, results, logs, uploads and technologies. The server may be running.",
    ),
    "restore": (
        "backup:restore",
        "Load a backup into an empty database, SQLite or PostgreSQL, whichever it came from.",
    ),
}
_STORE_NOTHING = ("catalog", "doctor", "new")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # In an ASCII locale, a unit such as µs must not cost the user a finished run.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _application(sys.argv[1:])(prog_name="ibex-dse")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def _application(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_options)
    word = next((each for each in arguments if not each.startswith("-")), None)
    if word is None:
        for name, (_, summary) in _COMMANDS.items():
            app.command(name, help=summary)(_only_listed)
        return app

    name = resolve(word, _COMMANDS, "command")
    target, summary = _COMMANDS[name]
    command = resolve_name(f"ibex_dse.cli.{target}")
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=word, help=summary)
    else:
        app.command(word, help=summary)(command)
    _check_environment()
    if name not in _STORE_NOTHING and "--help" not in arguments:
        _make_home_private()
    return app


def _only_listed() -> None:
    """Stands in for each command when none is named, since the list of commands needs no more."""


def _check_environment() -> None:
    from pydantic import ValidationError

    from ibex_dse.domain.complaints import complaint
    from ibex_dse.settings import Settings

    try:
        Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(complaint(first), f"IBEX_DSE_{first['loc'][0]}".upper()) from None


def _make_home_private() -> None:
    """Here, so that no command can make a home in another way."""
    from ibex_dse.service.home import make_private
    from ibex_dse.settings import Settings

    # `run --server` needs no home, and a command that does need one says why it cannot write there.
    with suppress(OSError):
        make_private(Settings())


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
