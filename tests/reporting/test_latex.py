"""A LaTeX table stands alone, and fits its page at a size that can be read."""

import random
import re
import subprocess

import pytest

from ibex_dse.reporting.exports.latex import latex_table
from ibex_dse.reporting.ratios import compare_reports
from tests.support.reports import made_up, points_of

CORES = [[], ["zbkb"], ["xascon"], ["zbkb", "xascon"]]
GRID = [{"extensions": CORES, "workload": {"message_bytes": {"from": 16, "to": 480, "step": 16}}}]
MIXED = [
    {"extensions": CORES, "core": ["small", "maxperf-pmp-bmfull"], "clock_gating": [False, True]},
    {"algorithm": "chacha20-poly1305", "operation": "decrypt", "extensions": CORES[:2], "sram_kib": [8, 64]},
    {"extensions": CORES, "set": {"WaitStates": [1, 2], "RegFile": "latch"}, "optimisation": ["Os", "O3"]},
    {"extensions": CORES, "memory_energy": "moura-28nm", "workload": {"ad_bytes": 9, "seed": [1, 2, 3, 4]}},
    {
        "algorithm": "aes-128-ctr",
        "implementation": "ooijen-opt2",
        "options": {f"cache_round_{n}": [False, True] for n in range(3)},
        "workload": {"message_bytes": {"from": 16, "to": 160, "step": 16}},
        "measure": "cycles",
    },
]


def rows_of(catalog, sweeps, count):
    chance = random.Random(1)

    def measured(point):
        figures = {"cycles": chance.randint(5_000, 2_000_000), "memory_bytes": chance.randint(900, 20_000)}
        if "energy" in point.measure:
            figures |= {name: chance.uniform(20, 2000) for name in ("area_kge", "fmax_mhz", "energy_nj")}
        return made_up(point, **figures)

    points = compare_reports([measured(point) for point in points_of(catalog, *sweeps)])
    return [("", point) for point in sorted(chance.sample(points, count), key=lambda point: point.point)]


def compiled(table, folder, options):
    packages = re.search(r"\\usepackage\{.*?\}", table)[0]
    (folder / "t.tex").write_text(
        rf"\documentclass[{options}]{{article}}{packages}\begin{{document}}{table}\end{{document}}"
    )
    run = subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    text = subprocess.run(["pdftotext", "-layout", "t.pdf", "-"], cwd=folder, capture_output=True, text=True)
    return run.stdout, text.stdout


@pytest.mark.slow
@pytest.mark.parametrize("sweeps", [GRID, MIXED], ids=["grid", "mixed"])
@pytest.mark.parametrize(
    ("count", "options"), [(1, ""), (13, ""), (40, ""), (48, ""), (120, ""), (13, "twocolumn"), (48, "12pt")]
)
def test_a_table_fits_the_page_without_shrinking(catalog, tmp_path, sweeps, count, options):
    rows = rows_of(catalog, sweeps, count)
    table = latex_table("A study", rows)
    unshrunk = table.replace(r"\ifdim\width>\linewidth\linewidth\else\width\fi", r"\width")
    log, text = compiled(unshrunk, tmp_path, options)
    assert not re.findall(r"Overfull.*|Float too large.*", log)
    assert min(map(int, re.findall(r"\\fontsize\{(\d+)", table))) >= 7
    for _, point in rows:
        assert f"{point.metrics['cycles']:,}" in text


@pytest.mark.slow
def test_a_long_table_has_its_headings_over_their_columns_in_the_first_run(catalog, tmp_path):
    table = latex_table("A study", rows_of(catalog, MIXED, 120))
    (_, first), (_, second) = (compiled(table, tmp_path, "") for _ in range(2))
    assert first == second


def test_a_table_names_what_its_rows_share_and_all_that_sets_them_apart(catalog):
    sweeps = (
        {"workload": "ipv6"},
        {"extensions": "zbkb", "optimisation": "Os", "memory_energy": "moura-28nm"},
    )
    rows = [("", point) for point in compare_reports([made_up(each) for each in points_of(catalog, *sweeps)])]
    table = latex_table("A study", rows, ["extensions", "energy_nj"])
    caption = re.search(r"\\caption.*", table)[0]
    for words in ("ascon-128", "encrypt", "small", "osu018", "50 MHz", "16 KiB SRAM"):
        assert words in caption
    for words in ("ipv6", "zigbee", "-Os", "moura-28nm", "technology's"):
        assert (words in table, words in caption) == (True, False)
    assert "ungated" in latex_table("A study", rows, varied=["clock_gating"])


def test_memory_figures_that_were_given_tell_their_rows_apart(catalog):
    given = [{"read_fj_per_bit": read, "write_fj_per_bit": 40} for read in (60, 70)]
    points = points_of(catalog, {"memory_energy": ["technology", *given]})
    table = latex_table("A study", [("", point) for point in compare_reports(list(map(made_up, points)))])
    assert ("60/40 fJ/bit" in table, "70/40 fJ/bit" in table, "given" in table) == (True, True, False)
