"""The archive: a zip of the study, its results with their tool versions, and the uploads that it uses.

Cell libraries are never included, since they may be under NDA.
"""

import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import IO, Any

from pydantic import TypeAdapter, ValidationError

from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import dump_study, parse_study
from ibex_dse.reporting.exports.methods import methods_text
from ibex_dse.reporting.exports.table import csv_lines
from ibex_dse.reporting.ratios import compare_reports

FORMAT = 1
MAX_UNPACKED_BYTES = 2 * 2**30

_INDEX, _STUDY, _POINTS, _UPLOADS = "archive.json", "study.toml", "points.jsonl", "uploads/"
_POINT = TypeAdapter(dict[str, Any])


@dataclass(frozen=True)
class Archive:
    study: Study
    reports: Sequence[PointReport]
    uploads: Mapping[str, bytes]
    """By path below `uploads/`. The paths are the sender's, and unchecked."""


def write_archive(archive: Archive, target: IO[bytes]) -> None:
    name, reports = archive.study.name, archive.reports
    tools: dict[str, dict[str, None]] = {}
    for report in reports:
        for tool, found in report.tools.items():
            tools.setdefault(tool, {})[found] = None
    index = {
        "format": FORMAT,
        "ibex_dse": version("ibex-dse"),
        "tools": {t: list(v) for t, v in tools.items()},
    }
    fields = set(PointReport.model_fields)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as zipped:

        def add(path: str, pieces: Iterable[str]) -> None:
            with zipped.open(path, "w", force_zip64=True) as file:
                file.writelines(piece.encode() for piece in pieces)

        add(_INDEX, [json.dumps(index, indent=2)])
        add(_STUDY, [dump_study(archive.study)])
        add(_POINTS, (report.model_dump_json(include=fields) + "\n" for report in reports))
        add("results.csv", csv_lines((name, point) for point in compare_reports(reports)))
        add("methods.txt", [methods_text(reports)])
        for path, content in archive.uploads.items():
            zipped.writestr(_UPLOADS + path, content)


def read_archive(source: IO[bytes]) -> Archive:
    """Also takes one that was unpacked and zipped again inside a folder."""
    try:
        with zipfile.ZipFile(source) as zipped:
            if sum(member.file_size for member in zipped.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"the archive unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GiB")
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
    try:
        found = json.loads(zipped.read(folder + _INDEX))["format"]
    except (ValueError, TypeError):
        raise InputError(f"{_INDEX} is damaged") from None
    if found != FORMAT:
        raise InputError(
            f"the archive has format {found!r}, and this version reads {FORMAT}: upgrade ibex-dse"
        )
    reports = []
    with zipped.open(folder + _POINTS) as lines:
        for number, line in enumerate(lines, start=1):
            try:
                stored = _POINT.validate_json(line)
                reports.append(
                    PointReport.model_validate({"measure": _measured(stored)} | stored, extra="ignore")
                )
            except ValidationError as error:
                raise InputError(f"{_POINTS}, line {number}: {input_error(error.errors())}") from None
    uploads = {
        name.removeprefix(folder + _UPLOADS): zipped.read(name)
        for name in zipped.namelist()
        if name.startswith(folder + _UPLOADS) and not name.endswith("/")
    }
    return Archive(parse_study(zipped.read(folder + _STUDY)).as_it_was_stored(), reports, uploads)


def _measured(point: Mapping[str, Any]) -> list[str]:
    """For a point of the first release, which does not say. Its delays and method version depend on this."""
    metrics = point.get("metrics")
    has_energy = point.get("memory_energy") or (isinstance(metrics, dict) and metrics.get("energy_core_nj"))
    shown = {"cycles": True, "area": point.get("method"), "energy": has_energy, "layout": point.get("effort")}
    return [measure for measure, evidence in shown.items() if evidence]
