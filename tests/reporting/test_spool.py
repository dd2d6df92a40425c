"""Reports that wait in a file serve as those in memory do."""

import io
import zipfile

from ibex_dse.domain.study_file import validate_study
from ibex_dse.reporting.archive import spool
from ibex_dse.reporting.archive.differences import differences
from ibex_dse.reporting.archive.format import Archive, read_archive, write_archive
from ibex_dse.reporting.exports.table import csv_lines
from ibex_dse.reporting.ratios import compare_reports
from tests.support.reports import made_up, points_of


def test_an_archive_is_the_same_when_its_reports_are_spooled(catalog, monkeypatch):
    sweep = {"algorithm": "ascon-128", "extensions": [[], ["zbkb"]], "workload": {"seed": [1, 2, 3]}}
    reports = [made_up(point, cycles=100 + n) for n, point in enumerate(points_of(catalog, sweep))]
    monkeypatch.setattr(spool, "_HELD_JSON_BYTES", 2.5 * len(reports[0].model_dump_json()))
    spooled = spool.SpooledReports(reports)
    assert (list(spooled), spooled[-1], spooled[1:4]) == (reports, reports[-1], reports[1:4])
    assert [each is report for each, report in zip(spooled, reports, strict=True)] == [True] * 2 + [False] * 4

    target = io.BytesIO()
    write_archive(Archive(validate_study({"name": "A", "sweep": sweep}), spooled, {}), target)
    expected = "".join(csv_lines(("A", point) for point in compare_reports(reports)))
    assert zipfile.ZipFile(target).read("results.csv").decode() == expected
    target.seek(0)
    assert differences(read_archive(target).reports, spooled).identical == 6
