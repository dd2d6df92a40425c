"""Reads an upload's sources in order, as one unit, the way a synthesis tool would."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pyslang import Bag, Diags
from pyslang.parsing import LexerOptions, PreprocessorOptions
from pyslang.syntax import CommentHandler, SyntaxTree

from ibex_dse.flow.vetting.reading.job import Job
from ibex_dse.flow.vetting.reading.syntax import errors, new_sources, place, place_of

_HEADERS = (".svh", ".vh")
_VERILOG = (b"1364-2005", b"1364-2001-noconfig", b"1364-1995")
_VENDORS = ("pragma", "synopsys", "synthesis", "xilinx", "cadence", "ambit")
_SKIPPED = {"translate_off": "translate_on", "synthesis_off": "synthesis_on"}


def parse_upload(job: Job) -> tuple[SyntaxTree, list[str]]:
    """Gives the tree, and its errors."""
    listed = [Path(job.folder, name) for name in job.sources]
    tree = _parse(job, listed)
    if outside := list(_includes_from_outside(job, tree)):
        return tree, outside
    # A header that a source includes may make sense only there, such as inside a module.
    included = {_path(tree, each.buffer.id) for each in tree.getIncludeDirectives() if each.buffer}
    fewer = [path for path in listed if path.suffix not in _HEADERS or path.resolve() not in included]
    if fewer != listed and len(_faults(other := _parse(job, fewer))) <= len(_faults(tree)):
        tree, listed = other, fewer
    tree = _with_verilog_keywords(job, listed, tree)
    found = [f"{where}: {message}" for where, message in errors(tree.sourceManager, tree.diagnostics)]
    return tree, list(_includes_from_outside(job, tree)) or found


def _parse(job: Job, files: Sequence[Path]) -> SyntaxTree:
    preprocessor, lexer = PreprocessorOptions(), LexerOptions()
    preprocessor.predefines = ["SYNTHESIS"]
    top = Path(job.folder)
    folders = [
        top,
        *(file.parent for file in files),
        *sorted(path for path in top.rglob("*") if path.is_dir()),
    ]
    preprocessor.additionalIncludePaths = [*dict.fromkeys(folders), Path(job.headers)]
    skip = CommentHandler.Kind.TranslateOff
    handlers = {start: CommentHandler(skip, end) for start, end in _SKIPPED.items()}
    lexer.commentHandlers = dict.fromkeys(_VENDORS, handlers) | {
        "rtl_synthesis": {"off": CommentHandler(skip, "on")}
    }
    sources = new_sources()
    return SyntaxTree.fromBuffers(
        [sources.readSource(file) for file in files], sources, Bag([preprocessor, lexer])
    )


def _with_verilog_keywords(job: Job, files: Sequence[Path], tree: SyntaxTree) -> SyntaxTree:
    """Many `.v` files hold SystemVerilog. Others use its keywords as names, and read better as Verilog."""
    tried: set[Path] = set()
    while file := next((each for each in _faulty_verilog(tree) if each not in tried), None):
        tried.add(file)
        content = best = file.read_bytes()
        for version in _VERILOG:
            if faults := list(_faulty_verilog(tree)).count(file):
                file.write_bytes(b'`begin_keywords "%b" %b\n`end_keywords\n' % (version, content))
                other = _parse(job, files)
                if list(_faulty_verilog(other)).count(file) < faults:
                    tree, best = other, file.read_bytes()
        file.write_bytes(best)
    return tree


def _faulty_verilog(tree: SyntaxTree) -> Iterator[Path]:
    """For each error, the Verilog files that hold it or include it."""
    sources = tree.sourceManager
    for fault in _faults(tree):
        location = sources.getFullyExpandedLoc(fault.location)
        while location:
            if (path := _path(tree, location.buffer)).suffix in (".v", ".vh"):
                yield path
            location = sources.getIncludedFrom(location.buffer)


def _includes_from_outside(job: Job, tree: SyntaxTree) -> Iterator[str]:
    """The same message whether or not the file exists, and nothing else, since errors would quote it."""
    folders = (Path(job.folder).resolve(), Path(job.headers).resolve())
    sources = tree.sourceManager
    missing = {
        place(sources, each.location) for each in _faults(tree) if each.code == Diags.CouldNotOpenIncludeFile
    }
    for each in tree.getIncludeDirectives():
        where = place_of(sources, each.syntax)
        # A file that its guard kept out has no buffer either.
        if each.buffer:
            is_inside = any(map(_path(tree, each.buffer.id).is_relative_to, folders))
        else:
            is_inside = where not in missing
        if not is_inside:
            yield f"{where}: cannot include {each.path}, which is not among the uploaded files"


def _faults(tree: SyntaxTree) -> list[Any]:
    return [each for each in tree.diagnostics if each.isError()]


def _path(tree: SyntaxTree, buffer: Any) -> Path:
    return tree.sourceManager.getFullPath(buffer).resolve()
