"""The regression gate, on made-up figures."""

import csv
import io

import pytest

from ibex_dse.domain.errors import InputError
from ibex_dse.reporting.exports.table import csv_lines
from ibex_dse.reporting.gate import judge, read_earlier, read_tolerances
from ibex_dse.reporting.ratios import compare_reports
from tests.support.reports import made_up, points_of

FIGURES = {"cycles": 1000, "memory_bytes": 500, "stack_bytes": 100, "area_kge": 100 / 3, "fmax_mhz": 80.5}


def saved(reports, flavour="rfc4180"):
    return "".join(csv_lines((("Café", point) for point in compare_reports(reports)), flavour))


@pytest.fixture(scope="module")
def points(catalog):
    return points_of(catalog, {"extensions": [[], ["zbkb"]], "set": {"WaitStates": [0, 2]}})


@pytest.fixture(scope="module")
def earlier(points):
    return saved([made_up(point, **FIGURES) for point in points])


def worse(content, reports, *tolerances):
    usual, named = read_tolerances(tolerances)
    verdict = judge(read_earlier(content), reports, usual | named)
    assert verdict.matched == len(reports)
    return [(each.index, each.metric) for each in verdict.regressions]


@pytest.mark.parametrize(
    ("change", "tolerances", "metrics"),
    [
        ({}, [], []),
        ({"cycles": 1001}, [], ["cycles"]),
        ({"cycles": 1020}, ["cycles=2%"], []),
        ({"cycles": 1021}, ["cycles=2%"], ["cycles"]),
        ({"cycles": 1010, "memory_bytes": 501}, ["cycles=2%"], ["memory_bytes"]),
        ({"cycles": 1010, "memory_bytes": 564}, ["1%, memory_bytes=64"], []),
        ({"cycles": 10, "fmax_mhz": 90.0}, [], []),
        ({"fmax_mhz": 80.0}, [], ["fmax_mhz"]),
        ({"stack_bytes": 104}, [], []),
        ({"stack_bytes": 104}, ["stack-bytes=0"], ["stack_bytes"]),
        ({"area_kge": None}, ["50%"], ["area_kge"]),
    ],
)
def test_only_what_got_worse_beyond_its_tolerance_is_named(points, earlier, change, tolerances, metrics):
    now = [made_up(point, **FIGURES) for point in points[1:]] + [made_up(points[0], **FIGURES | change)]
    assert worse(earlier.encode(), now, *tolerances) == [(3, metric) for metric in metrics]


def test_firmware_that_was_replaced_is_still_held_to_the_old_figures(catalog, earlier):
    (other,) = points_of(catalog, {"implementation": "portable", "optimisation": "O0"})
    assert worse(earlier.encode(), [made_up(other, **FIGURES | {"cycles": 3600})]) == [(0, "cycles")]


def test_another_condition_is_another_point(catalog, earlier):
    (other,) = points_of(catalog, {"workload": "ipv6"})
    verdict = judge(read_earlier(earlier.encode()), [made_up(other, **FIGURES)], read_tolerances([])[0])
    assert (verdict.matched, verdict.new, len(verdict.gone), verdict.checked) == (0, [0], 4, [])


def as_a_spreadsheet_saves_it(text):
    def cell(value):
        try:
            return f"{float(value):.10g}".replace(".", ",")
        except ValueError:
            return value.upper() if value in ("true", "false") else value

    target = io.StringIO()
    rows = [[cell(value) for value in row] for row in csv.reader(io.StringIO(text))]
    csv.writer(target, delimiter=";").writerows([["Before the change", "", ""], [], *rows, ["", ""]])
    return target.getvalue().encode("cp1252")


def without_an_axis(text):
    rows = list(csv.DictReader(io.StringIO(text)))
    target = io.StringIO()
    writer = csv.DictWriter(target, [name for name in rows[0] if name != "sram_kib"], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return target.getvalue().encode()


@pytest.mark.parametrize(
    "save", [as_a_spreadsheet_saves_it, without_an_axis, lambda text: text.encode("utf-16")]
)
def test_the_file_may_be_saved_again_or_be_older(points, earlier, save):
    now = [made_up(point, **FIGURES) for point in points[:3]] + [
        made_up(points[3], **FIGURES | {"cycles": 1001})
    ]
    assert worse(save(earlier), now) == [(3, "cycles")]


def test_the_spreadsheet_flavour_is_read(points):
    reports = [made_up(point, **FIGURES) for point in points]
    assert worse(saved(reports, "spreadsheet").encode(), reports) == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a CSV of points"),
        (b"name,score\n1,2\n", "not a CSV of points"),
        (b"workload,cycles\nzigbee,1\n", "no column core"),
        (b'core,algorithm,workload,cycles\nsmall,ascon-128,zigbee,"13,390"\n', "cycles is '13,390'"),
        (b"core,algorithm,workload,cycles\nsmall,ascon-128,zigbee,fast\n", "cycles is 'fast'"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(content, words):
    with pytest.raises(InputError, match=words):
        read_earlier(content)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cycle=2%", "Did you mean cycles"),
        ("2", "expected"),
        ("cycles=-1%", "expected"),
        ("cpi=1%", "neither"),
    ],
)
def test_a_bad_tolerance_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        read_tolerances([text])


def test_the_columns_may_be_in_any_order(points, earlier):
    reordered = io.StringIO()
    csv.writer(reordered).writerows(reversed(row) for row in csv.reader(io.StringIO(earlier)))
    slower = [made_up(points[0], **FIGURES | {"cycles": 2000})]
    assert worse(reordered.getvalue().encode(), slower) == [(0, "cycles")]


def test_a_file_of_an_earlier_method_is_checked_for_cycles_alone(points):
    old = {"method_version": 1, "delays": "zero"}
    before = saved([made_up(point, **FIGURES).model_copy(update=old) for point in points])
    now = [made_up(point, **FIGURES | {"cycles": 1001, "fmax_mhz": 60}) for point in points]
    verdict = judge(read_earlier(before.encode()), now, read_tolerances([])[0])
    assert {each.metric for each in verdict.regressions} == {"cycles"}
    assert (verdict.matched, verdict.of_another_method, verdict.checked) == (4, 4, ["cycles", "memory_bytes"])


def test_firmware_that_outgrows_its_sram_is_still_the_same_point(points, earlier):
    grown = {"sram_kib": 32, "sram_grown": True}
    now = [made_up(point, **FIGURES | {"memory_bytes": 20_000}).model_copy(update=grown) for point in points]
    assert worse(earlier.encode(), now) == [(index, "memory_bytes") for index in range(4)]
