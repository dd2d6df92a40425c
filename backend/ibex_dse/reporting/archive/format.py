"""The archive: a zip of the study, its results with their tool versions, and the uploads that it uses.

Cell libraries are never included, since they may be under NDA.
"""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from typing import IO, Any

from pydantic import TypeAdapter, ValidationError

from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.documents import Bounds, require_within
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.requests import MAX_POINTS
from ibex_dse.domain.study import MAX_SWEEPS_BYTES, Study
from ibex_dse.domain.study_file import dump_study, parse_study
from ibex_dse.domain.zips import open_zip, read_member, require_deflate
from ibex_dse.reporting.archive.spool import SpooledReports
from ibex_dse.reporting.baselines import choose_baselines
from ibex_dse.reporting.exports.methods import methods_text
from ibex_dse.reporting.exports.table import csv_lines
from ibex_dse.reporting.ratios import compare
from ibex_dse.reporting.subjects import Subject, subject_of

FORMAT = 1
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_LINE_BYTES = 4 * 2**20
MAX_UPLOADS = 1000

_INDEX, _STUDY, _POINTS, _UPLOADS = "archive.json", "study.toml", "points.jsonl", "uploads/"
_POINT = TypeAdapter(dict[str, Any])
_REPORT = Bounds(values=100_000, tables=10_000)
_MAX_NAMES = 1000
_MAX_INDEX_BYTES = 2**20
_MAX_STUDY_BYTES = MAX_SWEEPS_BYTES + 2**20  # with its notes


class TooLargeArchive(InputError):
    """It unpacks to more than its reader takes."""


@dataclass(frozen=True)
class Archive:
    study: Study
    reports: Sequence[PointReport]
    uploads: Mapping[str, bytes]
    """By path below `uploads/`. The paths are the sender's, and unchecked."""


def write_archive(archive: Archive, target: IO[bytes]) -> None:
    """Goes through the reports as seldom as it can, since spooled ones are parsed each time."""
    name, reports = archive.study.name, archive.reports
    tools: dict[str, dict[str, None]] = {}
    fields = set(PointReport.model_fields)

    def lines() -> Iterator[str]:
        for report in reports:
            for tool, found in report.tools.items():
                tools.setdefault(tool, {})[found] = None
            yield report.model_dump_json(include=fields) + "\n"

    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as zipped:

        def add(path: str, pieces: Iterable[str]) -> None:
            with zipped.open(path, "w", force_zip64=True) as file:
                file.writelines(piece.encode() for piece in pieces)

        add(_STUDY, [dump_study(archive.study)])
        add(_POINTS, lines())
        index = {
            "format": FORMAT,
            "ibex_dse": version("ibex-dse"),
            "tools": {t: list(v) for t, v in tools.items()},
        }
        add(_INDEX, [json.dumps(index, indent=2)])
        add("results.csv", csv_lines((name, point) for point in _compared(reports)))
        add("methods.txt", [methods_text(reports)])
        for path, content in archive.uploads.items():
            zipped.writestr(_UPLOADS + path, content)


def _compared(reports: Sequence[PointReport]) -> Iterator[ComparedPoint]:
    """Numbered from 1, and one at a time."""

    @lru_cache(maxsize=1000)
    def baseline(number: int) -> Subject:
        return subject_of(number, reports[number - 1])

    baselines = choose_baselines(subject_of(number, report) for number, report in enumerate(reports, start=1))
    for number, report in enumerate(reports, start=1):
        subject, base = subject_of(number, report), None
        if chosen := baselines.of.get(number):
            base = subject if chosen == number else baseline(chosen)
        yield ComparedPoint.model_construct(**dict(report), **dict(compare(subject, base, baselines)))


def read_archive(source: IO[bytes], max_unpacked_bytes: int = MAX_UNPACKED_BYTES) -> Archive:
    """Also takes one that was unpacked and zipped again inside a folder."""
    try:
        with open_zip(source.read(), "the archive") as zipped:
            if sum(member.file_size for member in zipped.infolist()) > max_unpacked_bytes:
                raise TooLargeArchive(f"the archive unpacks to more than {max_unpacked_bytes // 2**20:,} MiB")
            for member in zipped.infolist():
                require_deflate(member, "the archive")
            return _read(zipped, _folder(zipped))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise InputError(f"this is not a readable zip file: {error}") from None
    except KeyError as error:
        raise InputError(f"the archive is incomplete: {error.args[0]}") from None


def _folder(zipped: zipfile.ZipFile) -> str:
    indexes = [name for name in zipped.namelist() if name.rpartition("/")[2] == _INDEX]
    if not indexes:
        raise InputError(f"this zip file is not a study archive: it has no {_INDEX}")
    return min(indexes, key=len).removesuffix(_INDEX)


def _read(zipped: zipfile.ZipFile, folder: str) -> Archive:
    index = _member(zipped, folder + _INDEX, _MAX_INDEX_BYTES)
    try:
        found = json.loads(index)["format"]
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{_INDEX} is damaged") from None
    if found != FORMAT:
        raise InputError(
            f"the archive has format {repr(found)[:80]}, and this version reads {FORMAT}: upgrade ibex-dse"
        )
    study = parse_study(_member(zipped, folder + _STUDY, _MAX_STUDY_BYTES)).as_it_was_stored()
    with zipped.open(folder + _POINTS) as file:
        reports = SpooledReports(_reports(file))
    members = {
        member.filename.removeprefix(folder + _UPLOADS): member
        for member in zipped.infolist()
        if member.filename.startswith(folder + _UPLOADS) and not member.is_dir()
    }
    if len({tuple(path.split("/")[:3]) for path in members}) > MAX_UPLOADS:
        raise InputError(f"the archive has more than the limit of {MAX_UPLOADS:,} uploads")
    return Archive(study, reports, {path: read_member(zipped, member) for path, member in members.items()})


def _member(zipped: zipfile.ZipFile, name: str, max_bytes: int) -> bytes:
    member = zipped.getinfo(name)
    if member.file_size > max_bytes:
        raise InputError(f"{name[-200:]} is larger than the limit of {max_bytes // 2**20} MiB")
    return read_member(zipped, member)


def _reports(file: IO[bytes]) -> Iterator[PointReport]:
    names: set[str] = set()
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), start=1):
        try:
            if number > MAX_POINTS:
                raise InputError(f"a study has at most {MAX_POINTS:,} points")
            report = _report(line)
            names.update(report.parameters, report.options)
            if len(names) > _MAX_NAMES:
                raise InputError(f"the points have more than {_MAX_NAMES:,} parameters and options")
            yield report
        except InputError as error:
            raise InputError(f"{_POINTS}, line {number}: {error}") from None


def _report(line: bytes) -> PointReport:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"it is longer than the limit of {MAX_LINE_BYTES // 2**20} MiB")
    if len(line) > _REPORT.values:
        require_within(_REPORT, line.decode(errors="replace"))
    try:
        stored = _POINT.validate_json(line)
        return PointReport.model_validate({"measure": _measured(stored)} | stored, extra="ignore")
    except ValidationError as error:
        raise input_error(error.errors()) from None


def _measured(point: Mapping[str, Any]) -> list[str]:
    """For a point of the first release, which does not say. Its delays and method version depend on this."""
    metrics = point.get("metrics")
    has_energy = point.get("memory_energy") or (isinstance(metrics, dict) and metrics.get("energy_core_nj"))
    shown = {"cycles": True, "area": point.get("method"), "energy": has_energy, "layout": point.get("effort")}
    return [measure for measure, evidence in shown.items() if evidence]
