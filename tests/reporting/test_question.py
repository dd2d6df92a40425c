import pytest

from ibex_dse.domain.errors import InputError
from ibex_dse.reporting.question import read_question

AREA, MEMORY = ("area_kge", "<=", 35), ("memory_bytes", "<=", 2048)


@pytest.mark.parametrize(
    ("text", "goal", "limits"),
    [
        ("least energy under 35 kGE and 2 KB", "energy_nj", [AREA, MEMORY]),
        ("  The LOWEST energy, below 35,000 GE, 2,048 bytes? ", "energy_nj", [AREA, MEMORY]),
        ("least energy with area under 35 kGE and memory ≤ 2KiB", "energy_nj", [AREA, MEMORY]),
        ("fastest", "cycles", []),
        ("longest battery life under 35 kGE", "battery_days", [AREA]),
        ("smallest with at least 2 years", "area_kge", [("battery_days", ">=", 730.5)]),
        ("smallest within 1.5 µJ", "area_kge", [("energy_nj", "<=", 1500)]),
        ("most throughput under 0.5 mm²", "throughput_mbps", [("area_um2", "<=", 500_000)]),
        ("least code under 200 B of stack", "code_bytes", [("stack_bytes", "<=", 200)]),
        ("fewest cycles under 35 kGE over 90 MHz", "cycles", [AREA, ("fmax_mhz", ">=", 90)]),
        ("highest speed-up with area_overhead under 5%", "speed_up", [("area_overhead", "<=", 0.05)]),
        (
            "least energy_per_byte_nj under 9000 instructions",
            "energy_per_byte_nj",
            [("instructions", "<=", 9000)],
        ),
        ("smallest with at least 1.5x", "area_kge", [("speed_up", ">=", 1.5)]),
        # A limit with no direction of its own takes its metric's, not its neighbour's.
        (
            "least energy at least 100 MHz and 3 KB",
            "energy_nj",
            [("fmax_mhz", ">=", 100), ("memory_bytes", "<=", 3072)],
        ),
        ("least energy under 35 kGE and 100 MHz", "energy_nj", [AREA, ("fmax_mhz", ">=", 100)]),
    ],
)
def test_a_question_is_read_and_its_echo_reads_the_same(text, goal, limits):
    question = read_question(text)
    assert (question.goal, [(each.key, each.relation, each.bound) for each in question.limits]) == (
        goal,
        limits,
    )
    assert read_question(question.understood) == question


def test_the_echo_spells_out_each_direction():
    assert read_question("least energy with at least 100 MHz and 3 KB").understood == (
        "lowest energy_nj, with fmax_mhz at least 100 MHz and memory_bytes at most 3,072 B"
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "start with a goal"),
        ("under 35 kGE", "start with a goal"),
        ("least energy 35 kGE", "start with a goal"),
        ("most energy", "lower energy_nj is better"),
        ("least cpi", "neither more nor less"),
        ("least energy under 35", 'could not read "under 35"'),
        ("least energy under 3,5 kGE", "could not read"),
        ("least energy under 35 kGE or 2 KB", "could not read"),
        ("least energy under 2 KB of area", "could not read"),
        ("least energy with area_overhead under 5", "could not read"),
        ("least energy under " + "9" * 400 + " kGE", "could not read"),
        ("least energy" + " and 2 KB" * 100, "at most 500 characters"),
    ],
)
def test_what_is_not_understood_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        read_question(text)
