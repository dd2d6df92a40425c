"""`ibex-dse doctor`: what this machine has, what it lacks, and how to get it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import typer

from ibex_dse import assets
from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.flow import toolchain
from ibex_dse.flow.layout.program import OPENROAD
from ibex_dse.flow.minimums import too_old
from ibex_dse.flow.sandbox import sandbox_problem
from ibex_dse.flow.tools import program, version
from ibex_dse.settings import Settings

_REDIS = program("redis", "wakes the workers of `serve`", "redis-server", "redis-server", "--version")
_CCACHE = replace(
    program("ccache", "builds further simulators faster", "ccache", "ccache", "--version"), optional=True
)


class _Finding(NamedTuple):
    name: str
    found: str | None
    remedy: str
    needed: bool = True
    is_too_old: bool = False

    @property
    def state(self) -> str:
        if self.is_too_old:
            return "TOO OLD"
        if self.found:
            return "ok"
        return "MISSING" if self.needed else "absent"


def doctor() -> None:
    settings = Settings()
    findings = [*_tools(settings), *_files(settings)]
    width = max(len(each.name) for each in findings)
    for each in findings:
        print(f"{each.state:8}{each.name:{width}}  {each.found or each.remedy}")
    if missing := [each.name for each in findings if each.state == "MISSING"]:
        print(f"\nMissing: {', '.join(missing)}. In a checkout, `make setup` installs everything.")
    if old := [each.name for each in findings if each.is_too_old]:
        print(f"\nToo old: {', '.join(old)}.")
    if missing or old:
        raise typer.Exit(1)
    print("\nEverything that is needed is here.")


def _tools(settings: Settings) -> Iterator[_Finding]:
    used = [tool for kind in toolchain.kinds() for tool in toolchain.definition(kind).tools]
    for tool in dict.fromkeys([_CCACHE, *used, *([] if settings.broker_url else [_REDIS])]):
        found = version(tool)
        if problems := too_old({tool.name: found}):
            yield _Finding(tool.name, None, problems[0], is_too_old=True)
        else:
            yield _Finding(tool.name, found, f"{tool.remedy}  ({tool.purpose})", not tool.optional)
    if settings.openroad and not version(OPENROAD):
        yield _Finding("IBEX_DSE_OPENROAD", None, f"{settings.openroad} does not answer to -version")


def _files(settings: Settings) -> Iterator[_Finding]:
    catalog = load_catalog(settings)
    for name, technology in catalog.technologies.items():
        found = "installed" if technology.installed else None
        yield _Finding(name, found, technology.remedy or "", name == settings.default_technology)
    if settings.default_technology not in catalog.technologies:
        yield _Finding(
            settings.default_technology, None, "IBEX_DSE_DEFAULT_TECHNOLOGY names no known technology"
        )
    yield from (_Finding("manifest", None, problem) for problem in catalog.problems)
    problem = sandbox_problem()
    without = "uploads run unconfined, as you asked" if settings.may_run_unconfined else "uploads are refused"
    yield _Finding("sandbox", None if problem else "works", f"{problem}  ({without})", needed=False)
    built = assets.asset("frontend/dist/index.html").is_file()
    yield _Finding("dashboard", "built" if built else None, "make setup")
    nearest = next(path for path in (settings.root, *settings.root.parents) if path.exists())
    writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    remedy = f"{nearest} is not a folder that you can write in: set IBEX_DSE_HOME"
    yield _Finding("home", str(settings.root) if writable else None, remedy)
