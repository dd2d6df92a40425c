"""Any number of reports, in little memory."""

import tempfile
import weakref
import zlib
from collections.abc import Iterable, Sequence
from typing import overload

from ibex_dse.domain.report import PointReport

_IN_MEMORY_BYTES = 16 * 2**20


class SpooledReports(Sequence[PointReport]):
    """A report takes tens of kilobytes. These wait in a temporary file, and are parsed at each use."""

    def __init__(self, reports: Iterable[PointReport]) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = [0]
        fields = set(PointReport.model_fields)
        for report in reports:
            self._file.write(zlib.compress(report.model_dump_json(include=fields).encode(), 1))
            self._offsets.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, place: int) -> PointReport: ...
    @overload
    def __getitem__(self, place: slice) -> list[PointReport]: ...
    def __getitem__(self, place: int | slice) -> PointReport | list[PointReport]:
        chosen = range(len(self))[place]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        start, end = self._offsets[chosen : chosen + 2]
        self._file.seek(start)
        return PointReport.model_validate_json(zlib.decompress(self._file.read(end - start)))
