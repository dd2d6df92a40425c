"""`ibex-dse tech`: install, add, list, share and remove technologies."""

from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import TypeAdapter, ValidationError
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn
from rich.table import Table
from typer.core import TyperCommand

from ibex_dse.catalog.technologies import add, install, load_technologies, loading, store
from ibex_dse.cli import sharing
from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import MACHINE
from ibex_dse.domain.names import resolve
from ibex_dse.domain.technology import Technology
from ibex_dse.domain.values import spell
from ibex_dse.service.accounts.access import LOCAL
from ibex_dse.service.holdings import technologies as of_server
from ibex_dse.settings import Settings

app = typer.Typer(no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]


@app.command("list")
def list_technologies(as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """List the technologies, and how to get those that are missing."""
    settings = Settings()
    technologies = list(_everyones().values())
    held = sharing.holdings("technology")
    shared = {each.name if each.owner == MACHINE else each.full_name for each in held if each.shared}
    if as_json:
        print(TypeAdapter(list[Technology]).dump_json(technologies, indent=2).decode())
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Technology", style="cyan", no_wrap=True)
    for header in ("", "Clock", "State"):
        table.add_column(header, overflow="fold")
    for each in technologies:
        state = "ready" if each.installed else f"run `{each.remedy}`"
        if each.installed and each.no_energy:
            state += ", without energy"
        if each.name in shared:
            state += ", shared"
        if each.name == settings.default_technology:
            state += ", the default"
        table.add_row(each.name, each.title, f"{spell(each.clock_mhz)} MHz", state)
    Console(markup=False, highlight=False).print(table)


@app.command()
def show(name: Name) -> None:
    """Describe one technology."""
    technologies = _everyones()
    _describe(technologies[resolve(name, technologies, "technology")])


@app.command("install")
def install_technologies(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", show_default=False)],
    source: Annotated[
        str | None, typer.Option("--from", metavar="FOLDER|URL", help="Take the files from here.")
    ] = None,
) -> None:
    """Download open cell libraries, and check them against their pinned checksums."""
    for name in names:
        technology = _install(name, source)
        print(f"{technology.name} is installed" + (f" ({technology.credit})." if technology.credit else "."))


def _install(name: str, source: str | None) -> Technology:
    console = Console(stderr=True)
    columns = TextColumn(name, markup=False), BarColumn(), DownloadColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(name, total=None)
        return install.install(
            Settings(), name, source, lambda done, total: bar.update(task, completed=done, total=total)
        )


class _TakesFileLists(TyperCommand):
    """After NAME, `--liberty a.lib b.lib` means `--liberty a.lib --liberty b.lib`, so that globs work."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for word in args:
            repeats = len(spelled) > 2 and spelled[-2] in ("--liberty", "--power-liberty", "--lef")
            if repeats and not word.startswith("-") and not spelled[0].startswith("-"):
                spelled.append(spelled[-2])
            spelled.append(word)
        return super().parse_args(ctx, spelled)


@app.command("add", cls=_TakesFileLists)
def add_technology(
    name: Name,
    liberty: Annotated[
        list[Path],
        typer.Option(help="The Liberty files of one corner, plain or gzipped, and those they include."),
    ],
    power_liberty: Annotated[
        list[Path] | None, typer.Option(help="The same cells at another corner, for energy.")
    ] = None,
    lef: Annotated[list[Path] | None, typer.Option(help="LEF files, the technology's first.")] = None,
    title: Annotated[str | None, typer.Option(help="How the dashboard names it.")] = None,
    node_nm: Annotated[float | None, typer.Option(help="The node, for memory energy and SRAM area.")] = None,
    clock_mhz: Annotated[float | None, typer.Option(help="Default: from the NAND2's delay.")] = None,
    read_fj_per_bit: Annotated[float | None, typer.Option(help="The energy of your SRAM's reads.")] = None,
    write_fj_per_bit: Annotated[float | None, typer.Option(help="The energy of its writes.")] = None,
    sram_um2_per_bit: Annotated[float | None, typer.Option(help="The area of your SRAM.")] = None,
    dont_use: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Cells that synthesis must not use.")
    ] = None,
    cell: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=CELL", help="Choose a cell, as in nand2=ND2D1.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace one that you added before.")] = False,
    physical: Annotated[Path | None, typer.Option(help="Settings for layout, as a TOML file.")] = None,
    extraction: Annotated[Path | None, typer.Option(help="OpenRCX rules, for detailed routing.")] = None,
) -> None:
    """Make a technology of your own Liberty files. They are copied, and never leave this machine."""
    if (read_fj_per_bit is None) != (write_fj_per_bit is None):
        raise InputError("give both --read-fj-per-bit and --write-fj-per-bit, or neither")
    if stray := next((choice for choice in cell or () if "=" not in choice), None):
        raise InputError(f"{stray!r} is not ROLE=CELL", "--cell")
    memory = {"read_fj_per_bit": read_fj_per_bit, "write_fj_per_bit": write_fj_per_bit}
    try:
        addition = add.Addition.model_validate(
            {
                "liberty": liberty,
                "power_liberty": power_liberty or (),
                "lef": lef or (),
                "physical": physical,
                "extraction": extraction,
                "title": title,
                "node_nm": node_nm,
                "clock_mhz": clock_mhz,
                "sram_um2_per_bit": sram_um2_per_bit,
                "memory_energy": None if read_fj_per_bit is None else memory,
                "dont_use": dont_use or (),
                "cells": dict(choice.split("=", 1) for choice in cell or ()),
            }
        )
    except ValidationError as error:
        raise input_error(error.errors()) from None
    if sharing.has_server():
        with sharing.opened():  # migrated first, or the upgrade would take this for an old, shared library
            pass
    added = add.add(Settings(), name, addition, replace=replace)
    _describe(added.technology)
    print("", *added.notes, sep="\n")
    if sharing.has_server():
        print(f"On a server with accounts only admins see it, until `ibex-dse tech share {name}`.")


@app.command()
def share(name: Name) -> None:
    """Let everyone on the server use a technology that was added."""
    sharing.set_shared("technology", name, True)


@app.command()
def withdraw(name: Name) -> None:
    """Make an added technology private, and with it every study that used it."""
    sharing.set_shared("technology", name, False)


@app.command()
def rename(name: Name, new_name: sharing.NewName) -> None:
    """Rename an added technology. Results keep the name that they were measured under."""
    with sharing.opened() as service:
        of_server.rename(service, LOCAL, name, new_name)
    print(f"{name} is now {new_name}.")


@app.command()
def remove(name: Name) -> None:
    """Delete a technology that was installed or added. Results that used it are kept."""
    if sharing.has_server():
        with sharing.opened() as service:
            name = of_server.remove(service, LOCAL, name)
    else:
        name = store.remove(Settings(), name)
    print(f"{name} is removed.")


def _everyones() -> dict[str, Technology]:
    """Those of a server's users are named `owner/name`."""
    settings = Settings()
    found = load_technologies(settings)
    for held in sharing.holdings("technology"):
        if held.owner != MACHINE and (library := loading.load_for_users(settings, held.name, held.version)):
            found[held.full_name] = loading.named(library, held.full_name)
    return found


def _describe(technology: Technology) -> None:
    memory, library = technology.memory_energy, technology.library
    rows = {
        technology.name: technology.title,
        "": technology.help,
        "version": technology.version,
        "credit": technology.credit,
        "to get it": technology.remedy,
        "clock": f"{spell(technology.clock_mhz)} MHz",
        "supply": technology.voltage_v and f"{spell(technology.voltage_v)} V",
        "no energy": technology.no_energy,
        "memory": memory
        and f"{memory.read_fj_per_bit:g} fJ/bit read, {memory.write_fj_per_bit:g} written: {memory.origin}",
        "wires": library and library.wires and library.wires.origin,
        "SRAM area": technology.sram_um2_per_bit and f"{technology.sram_um2_per_bit:g} µm² per bit",
        "layout": technology.physical and f"at a utilisation of {spell(technology.physical.utilisation)}%",
        "area from LEF": library and ", ".join(library.resized),
        "area in doubt": library and ", ".join(library.doubted),
        **(library.cells if library else {}),
    }
    table = Table(box=None, pad_edge=False, show_header=False)
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    for label, text in rows.items():
        if text:
            table.add_row(label, str(text))
    Console(markup=False, highlight=False).print(table)
