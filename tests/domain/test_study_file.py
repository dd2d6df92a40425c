import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.lenient import clean_hex
from ibex_dse.domain.study_file import dump_study, parse_study, validate_study

CLEAN = """name = "Café"

[[sweep]]
extensions = [[], ["zbkb"]]
algorithm = ["ascon-128"]
workload = ["zigbee", { ad_bytes = 0, message_bytes = 64 }]
"""


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("algorithm", "Algorithm").replace("ad_bytes", "AD-Bytes").encode(),
        CLEAN.replace('["ascon-128"]', '"ascon-128"').encode(),
        CLEAN.replace("[[sweep]]", "[sweep]").encode(),
        CLEAN.replace('[[], ["zbkb"]]', '["none", "zbkb"]').encode(),
        json.dumps(parse_study(CLEAN).model_dump(mode="json")).encode(),
    ],
)
def test_a_study_reads_the_same_however_it_was_saved(saved):
    assert parse_study(saved) == parse_study(CLEAN)


@pytest.mark.parametrize(
    ("written", "sets"),
    [
        ("zbkb", [("zbkb",)]),
        ([], [()]),
        (["zbkb", "xascon"], [("zbkb", "xascon")]),
        ("zbkb+xascon", [("zbkb", "xascon")]),
        ([[], "zbkb", "zbkb, xascon"], [(), ("zbkb",), ("zbkb", "xascon")]),
    ],
)
def test_a_flat_list_of_extensions_is_one_core(written, sets):
    study = validate_study({"sweep": {"algorithm": "ascon-128", "extensions": written}})
    assert list(study.sweep[0].extensions) == sets


@pytest.mark.parametrize(
    ("line", "field", "words"),
    [
        ('algoritm = "x"', "sweep.0", "Did you mean algorithm"),
        ("workload = { mesage_bytes = 3 }", "sweep.0.workload.0", "Did you mean message_bytes"),
        (
            "workload = { message_bytes = -1 }",
            "sweep.0.workload.0.message_bytes.0",
            "must be at least 0, not -1",
        ),
        ("workload = { message_bytes = true }", "sweep.0.workload.0.message_bytes.0", "not true or false"),
        (
            "workload = { message_bytes = { from = 9, to = 1 } }",
            "sweep.0.workload.0.message_bytes.0",
            "before",
        ),
        ("workload = { key = 1234 }", "sweep.0.workload.0.key", "in quotes"),
        ('workload = { key = "12g4" }', "sweep.0.workload.0.key", "'g' is not a hex digit"),
        ('measure = ["cycle"]', "sweep.0.measure.0", "Did you mean cycles"),
        ("clock_mhz = nan", "sweep.0.clock_mhz.0", "expected a number, not nan"),
        ("core = []", "sweep.0.core", "cannot be empty"),
        ('Algorithm = "again"', "sweep.0", "given twice"),
        ("core = small", None, "line 3"),
        ("core = \u201csmall\u201d", None, "curly quotes"),
    ],
)
def test_a_mistake_is_named_with_its_place(line, field, words):
    with pytest.raises(InputError) as refusal:
        parse_study(f'[[sweep]]\nalgorithm = "ascon-128"\n{line}\n')
    assert refusal.value.field == field
    assert words in refusal.value.message


def test_json_may_not_repeat_a_key():
    with pytest.raises(InputError, match="core is given twice"):
        parse_study('{"sweep": [{"algorithm": "a", "core": "small", "core": "micro"}]}')


def test_an_unquoted_dotted_parameter_is_the_same_parameter():
    study = parse_study('[[sweep]]\nalgorithm = "a"\nset = { zbkb.rotate_cycles = [1, 2], RV32E = true }')
    assert study.sweep[0].set == {"zbkb.rotate_cycles": (1, 2), "RV32E": (True,)}


texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x00"), max_size=20)


@given(
    name=texts.filter(lambda text: text.strip() == text != ""),
    notes=texts,
    names=st.lists(texts, min_size=1, max_size=3),
    sets=st.lists(st.lists(st.sampled_from(["zbkb", "xascon"]), max_size=2), min_size=1, max_size=3),
    sizes=st.lists(st.integers(0, 999) | st.just({"from": 1, "to": 64, "factor": 2}), min_size=1, max_size=3),
)
def test_a_saved_study_loads_unchanged(name, notes, names, sets, sizes):
    sweep = {
        "algorithm": names,
        "extensions": sets,
        "set": {name: [1, "a", True]},
        "workload": ["zigbee", {"message_bytes": sizes, "key": "00"}, {}],
        "clock_mhz": 33.3,
    }
    study = validate_study({"name": name, "notes": notes, "sweep": [sweep, {"algorithm": "a"}]})
    assert parse_study(dump_study(study).encode()) == study


@given(st.binary(max_size=60) | st.text('[]{}=",:.\n sweepalgorithm1', max_size=60))
def test_any_file_is_a_study_or_a_clear_refusal(content):
    try:
        assert parse_study(content).sweep
    except InputError as error:
        assert error.message


@given(
    st.binary(max_size=40),
    st.sampled_from(["", " ", "\r\n", ", ", ":"]),
    st.sampled_from(["", "0x", "0X"]),
    st.booleans(),
)
def test_hex_is_read_as_people_paste_it(data, separator, prefix, upper):
    groups = [f"{byte:02X}" if upper else f"{byte:02x}" for byte in data]
    text = separator.join(prefix + group for group in groups) if separator else prefix + "".join(groups)
    assert clean_hex(text) == data.hex()


@pytest.mark.parametrize("text", ["abc", "0x1, 0x2", "12 zz"])
def test_doubtful_hex_is_refused(text):
    with pytest.raises(InputError):
        clean_hex(text)
