"""Which steps this machine can run, and with which versions of every tool and script."""

import ast
import importlib.util
import logging
import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import ibex_dse
from ibex_dse.domain.checksums import file_sha256
from ibex_dse.domain.step import Toolchain
from ibex_dse.domain.values import digest
from ibex_dse.flow import steps
from ibex_dse.flow.step import StepDefinition
from ibex_dse.flow.tools import version

_log = logging.getLogger(__name__)

# These run steps or name things, and have no say in a result.
_PLUMBING = {
    f"ibex_dse.flow.{name}"
    for name in ("cache", "process", "runner", "sandbox", "step", "toolchain", "tools")
} | {
    f"ibex_dse.{name}" for name in ("assets", "settings", "domain.checksums", "domain.errors", "domain.names")
}


def kinds() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(steps.__path__)]


def definition(kind: str) -> StepDefinition[Any, Any]:
    found: StepDefinition[Any, Any] = importlib.import_module(f"{steps.__name__}.{kind}").STEP
    return found


def detect() -> Toolchain:
    return {kind: versions for kind in kinds() if (versions := step_versions(kind))}


def step_versions(kind: str) -> dict[str, str] | None:
    """None if this machine cannot run the step just now."""
    step = _loaded(kind)
    if step is None:
        return None
    versions = {tool.name: found for tool in step.tools if (found := version(tool))}
    if len(versions) < len(step.tools):
        return None
    return versions | {f"{kind}-scripts": _scripts_digest(kind, step.files)}


@cache
def _loaded(kind: str) -> StepDefinition[Any, Any] | None:
    try:
        return definition(kind)
    except ImportError as error:
        _log.warning("The %s step cannot be loaded: %s", kind, error)
        return None


@cache
def _scripts_digest(kind: str, files: tuple[Path, ...]) -> str:
    modules = {name: file_sha256(path) for name, path in _imported(f"{steps.__name__}.{kind}").items()}
    others = [{str(p.relative_to(top.parent)): file_sha256(p) for p in _files_under(top)} for top in files]
    return digest([modules, others])[:16]


def _files_under(top: Path) -> Iterable[Path]:
    if top.is_file():
        return [top]
    return (path for path in top.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def _imported(root: str) -> dict[str, Path]:
    found: dict[str, Path] = {}
    pending = [root]
    while pending:
        name = pending.pop()
        if name not in found and name not in _PLUMBING and (path := _source_file(name)):
            found[name] = path
            pending += _imports(name, path)
    return found


@cache
def _source_file(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != "ibex_dse" or not parts:
        return None
    stems = (Path(root, *parts) for root in ibex_dse.__path__)
    return next((p for s in stems for p in (s.with_suffix(".py"), s / "__init__.py") if p.is_file()), None)


@cache
def _imports(module: str, path: Path) -> list[str]:
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    return list(_names_imported(ast.parse(path.read_bytes()), package))


def _names_imported(tree: ast.AST, package: str) -> Iterator[str]:
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield base
            yield from (f"{base}.{alias.name}" for alias in node.names)


def _statements(tree: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Expressions are most of a module, and hold no import."""
    for node in ast.iter_child_nodes(tree):
        if not isinstance(node, ast.expr):
            yield node
            yield from _statements(node)
