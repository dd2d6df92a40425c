import json
import zipfile

import pytest

pytestmark = pytest.mark.slow


def test_a_paper_is_reproduced_beside_its_figures(ibex_dse):
    result = ibex_dse("reproduce", "Jellema", "--json")
    assert result.returncode == 0
    figures = [
        f for table in json.loads(result.stdout)["tables"] for row in table["rows"] for f in row["figures"]
    ]
    assert all(each["ratio"] == each["ours"] / each["published"] for each in figures)
    assert (figures[0]["ours"], figures[1]["ours"]) == (34, 80)


@pytest.fixture(scope="module")
def archive(ibex_dse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    (folder / "s.toml").write_text('[[sweep]]\nalgorithm = "ascon-128"\nworkload = ["zigbee", "ipv6"]\n')
    assert ibex_dse("run", folder / "s.toml", "--archive", folder / "s.zip").returncode == 0
    return folder / "s.zip"


def rezipped(archive, target, change):
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(target, "w") as copy:
        for name in source.namelist():
            if (text := change(name, source.read(name).decode())) is not None:
                copy.writestr(f"my study/{name}", text)
    return target


def test_another_installation_finds_an_archive_identical(ibex_dse, archive, tmp_path):
    result = ibex_dse("reproduce", archive, IBEX_DSE_HOME=str(tmp_path), IBEX_DSE_DEFAULT_TECHNOLOGY="xc7")
    assert (result.returncode, result.stdout) == (0, "2 of 2 points are identical.\n")


def test_a_changed_result_and_tool_are_listed(ibex_dse, archive, tmp_path):
    def change(name, text):
        if name != "points.jsonl":
            return text
        points = [json.loads(line) for line in text.splitlines()]
        points[0]["metrics"]["cycles"] += 1
        return "".join(json.dumps(p | {"tools": p["tools"] | {"gcc": "9.9"}}) + "\n" for p in points)

    result = ibex_dse("reproduce", rezipped(archive, tmp_path / "changed.zip", change), "--json")
    found = json.loads(result.stdout)
    assert (result.returncode, found["identical"], found["points"]) == (1, 1, 2)
    assert [(each["field"], each["archived"] - each["here"]) for each in found["results"]] == [("cycles", 1)]
    assert [(each["tool"], each["archived"]) for each in found["tools"]] == [("gcc", ["9.9"])]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("archive.json", None, "not a study archive"),
        ("archive.json", '{"format": 99}', "upgrade ibex-dse"),
        ("study.toml", None, "incomplete"),
        ("points.jsonl", "{}", "points.jsonl, line 1"),
    ],
)
def test_a_damaged_archive_is_refused_with_the_cause(ibex_dse, archive, tmp_path, name, text, words):
    damaged = rezipped(archive, tmp_path / "damaged.zip", lambda each, old: text if each == name else old)
    result = ibex_dse("reproduce", damaged)
    assert result.returncode == 2
    assert words in result.stderr
