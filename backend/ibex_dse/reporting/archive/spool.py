"""Any number of reports, in bounded memory."""

import tempfile
import weakref
import zlib
from collections.abc import Iterable, Sequence
from typing import overload

from ibex_dse.domain.report import PointReport

_HELD_JSON_BYTES = 16 * 2**20


class SpooledReports(Sequence[PointReport]):
    """The first thousand or so are held. The others wait in a temporary file, and are parsed at each use."""

    def __init__(self, reports: Iterable[PointReport]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._held: list[PointReport] = []
        self._offsets = [0]
        fields, size = set(PointReport.model_fields), 0
        for report in reports:
            text = report.model_dump_json(include=fields).encode()
            size += len(text)
            if size <= _HELD_JSON_BYTES:
                self._held.append(report)
            else:
                self._file.write(zlib.compress(text, 1))
                self._offsets.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._held) + len(self._offsets) - 1

    @overload
    def __getitem__(self, place: int) -> PointReport: ...
    @overload
    def __getitem__(self, place: slice) -> list[PointReport]: ...
    def __getitem__(self, place: int | slice) -> PointReport | list[PointReport]:
        chosen = range(len(self))[place]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        if chosen < len(self._held):
            return self._held[chosen]
        in_file = chosen - len(self._held)
        start, end = self._offsets[in_file : in_file + 2]
        self._file.seek(start)
        return PointReport.model_validate_json(zlib.decompress(self._file.read(end - start)))
