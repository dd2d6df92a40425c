"""Runs docs/own-instruction.md as written."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parents[2] / "docs/own-instruction.md"
BLOCK = re.compile(r"(?:`(?P<file>[^`\s]+)`:\n\n)?```(?P<language>\w+)\n(?P<text>.*?)```", re.DOTALL)


@pytest.mark.slow
def test_an_instruction_goes_from_template_to_speed_up_and_area(home, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("IBEX_DSE_")} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "IBEX_DSE_HOME": str(home.home),
        "IBEX_DSE_CACHE_DIR": str(home.cache),
    }
    for block in BLOCK.finditer(TUTORIAL.read_text()):
        if block["language"] != "sh":
            (tmp_path / block["file"]).write_text(block["text"])
            continue
        command = ["sh", "-ec", block["text"]]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{block['text']}{done.stdout}{done.stderr}"

    with (tmp_path / "chacha.csv").open(encoding="utf-8-sig") as file:
        rows = {row["implementation"]: row for row in csv.DictReader(file)}
    plain, zbkb, own = rows["rv32i"], rows["zbkb"], rows["chacha-xorrot"]
    assert own["verification"] == plain["verification"] != "unverified"
    assert own["uploads"].count("@") == 2
    assert int(own["cycles"]) < int(zbkb["cycles"]) < int(plain["cycles"])
    assert float(plain["area_kge"]) < float(own["area_kge"]) < float(plain["area_kge"]) + 1
    assert float(own["energy_nj"]) < float(plain["energy_nj"])

    with (tmp_path / "suggested.csv").open(encoding="utf-8-sig") as file:
        unchanged, found, *standard = csv.DictReader(file)
    assert (unchanged["cycles"], found["verification"]) == (plain["cycles"], "model")
    assert int(found["cycles"]) < 1.03 * int(own["cycles"])
    assert 0 < float(found["area_added_kge"]) < 2 * float(own["area_added_kge"])
    assert zbkb["cycles"] in [each["cycles"] for each in standard]
    assert len(list(tmp_path.glob("suggested/*/extension.toml"))) == 1
