import csv
import json
import shlex

import pytest

from ibex_dse.reporting.exports.command import repeat_command

# Count 1 of the Ascon-128 known-answer file, by Dobraunig, Eichlseder, Mendel and Schläffer.
COUNTING = bytes(range(16)).hex()
EMPTY_MESSAGE_TAG = "e355159f292911f794cb1432a0103a8a"
ASCON = ("eval", "--algorithm", "ascon-128", "--measure", "cycles", "--json")


def test_the_catalog_names_everything(ibex_dse):
    names = json.loads(ibex_dse("catalog", "--json").stdout)
    assert list(names["presets"]) == ["micro", "small", "maxperf", "maxperf-pmp-bmfull", "opentitan"]
    assert "portable" in names["algorithms"]["ascon-128"]["implementations"]
    assert "RegFile" in ibex_dse("catalog").stdout
    assert "needs" in ibex_dse("catalog", "ASCON_128").stdout.lower()


def test_the_doctor_names_each_missing_tool_and_its_package(ibex_dse, tmp_path):
    result = ibex_dse("doctor", PATH=str(tmp_path))
    assert result.returncode == 1
    for package in ("verilator", "gcc-riscv64-unknown-elf", "opensta", "redis-server"):
        assert f"apt-get install {package}" in result.stdout


def test_help_lists_every_subcommand(ibex_dse):
    listed = ibex_dse("--help").stdout.split()
    assert {"serve", "catalog", "worker", "migrate", "doctor", "tech", "run", "eval"} <= set(listed)


def test_listing_the_subcommands_imports_none_of_them(ibex_dse):
    imported = {
        line.rpartition("|")[2].strip()
        for line in ibex_dse("--help", PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
    }
    assert {name for name in imported if name.startswith("ibex_dse.cli.")} == {"ibex_dse.cli.main"}
    assert imported.isdisjoint({"pydantic", "sqlalchemy", "numpy"})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["evl"], "Did you mean eval"),
        ([*ASCON, "--key", "0011"], "--key: the length of the key for ascon-128 encrypt must be 16 bytes"),
        ([*ASCON, "--set", "RegFile"], "--set: expected NAME=VALUE"),
        ([*ASCON, "--ext", "zbkb,xascn"], "--ext: unknown extension 'xascn'. Did you mean xascon"),
        ([*ASCON, "--impl", "zbkb"], "needs the extension zbkb"),
        ([*ASCON, "--csv", "/no/such/folder/out.csv"], "is not a folder"),
        ([*ASCON, "--csv", "-"], "standard output cannot hold both --json and --csv"),
        ([*ASCON, "--sram-kib", "0"], "--sram-kib: "),
        (
            ["run", "ibex", "--best", "least energy under 3 furlongs"],
            '--best: could not read "under 3 furlongs"',
        ),
        (["run", "ibex", "--front", "area_kge"], "--front: a front needs two or more"),
        (["run", "ibex", "--front", "area_kge,cpi"], "neither more nor less cpi is better"),
        (["run", "ibex", "--best", "fastest", "--across", "technology"], "only within one technology"),
        (["run", "ibex", "--within", "optimisaton"], "Did you mean optimisation"),
        (["run", "ibex", "--tolerance", "2%"], "--tolerance: it needs --against"),
        (["run", "ibex", "--against", "absent.csv"], "--against: cannot read absent.csv"),
        (["run", "ibex", "--against", "same.csv", "--csv", "./same.csv"], "would overwrite same.csv"),
        (["run", "absent.toml"], "cannot read absent.toml"),
    ],
)
def test_bad_input_is_one_line_on_standard_error(ibex_dse, arguments, words):
    result = ibex_dse(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.slow
def test_eval_gives_the_published_tag_and_takes_it_back(ibex_dse):
    given = ("--key", f"0x{COUNTING.upper()}", "--nonce", COUNTING)
    (point,) = json.loads(ibex_dse(*ASCON, *given, "--message", "").stdout)
    assert (point["status"], point["error"], point["output_hex"]) == ("done", None, EMPTY_MESSAGE_TAG)
    assert point["metrics"]["area_kge"] is None
    assert "area" in point["missing"]["area_kge"]

    (sealed,) = json.loads(ibex_dse(*ASCON, *given, "--message", "c0 ff ee").stdout)
    opened = ibex_dse(*ASCON, *given, "--operation", "decrypt", "--message", sealed["output_hex"])
    assert json.loads(opened.stdout)[0]["output_hex"] == "c0ffee"


@pytest.mark.slow
def test_a_failed_point_fails_the_command_and_spares_the_others(ibex_dse, evaluate):
    evaluate(algorithm="ascon-128", workload={"message_bytes": 7}, measure="cycles")
    result = ibex_dse(*ASCON, "--message-bytes", "7,99999", IBEX_DSE_STEP_TIMEOUT_SECONDS="0.000001")
    assert result.returncode == 1
    assert [point["status"] for point in json.loads(result.stdout)] == ["done", "failed"]
    assert "log: " in result.stderr


@pytest.mark.slow
def test_a_study_run_again_runs_no_tool(ibex_dse, tmp_path):
    study = tmp_path / "two cores.toml"
    study.write_text('[[sweep]]\nalgorithm = "ascon-128"\nextensions = [[], ["zbkb"]]\nworkload = "zigbee"\n')
    assert "small+zbkb" in ibex_dse("run", study).stdout
    again = ibex_dse("run", study, "--csv", tmp_path / "out.csv")
    assert "steps: 0 run" in again.stderr
    with (tmp_path / "out.csv").open(newline="") as file:
        plain, zbkb = csv.DictReader(file)
    assert plain["study"] == "two cores"
    assert int(zbkb["cycles"]) < int(plain["cycles"])
    assert float(zbkb["energy_nj"]) < float(plain["energy_nj"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "sweep",
    [
        {"algorithm": "ascon-128", "workload": "zigbee", "extensions": "zbkb"},
        {
            "algorithm": "aes-128-ccm",
            "operation": "decrypt",
            "workload": {"message_bytes": 0, "ad": "0102", "nonce_bytes": 7, "tag_bytes": 8, "seed": 3},
            "set": {"WaitStates": 1},
            "alignment": 1,
            "compressed": False,
            "measure": "cycles",
        },
    ],
)
def test_the_repeat_command_gives_the_same_point(ibex_dse, evaluate, catalog, sweep):
    (first,) = evaluate(**sweep)
    result = ibex_dse(*shlex.split(repeat_command(catalog, first.point))[1:], "--json")
    (second,) = json.loads(result.stdout)
    assert (second["metrics"], second["output_hex"]) == (first.report.metrics, first.report.output_hex)
    assert "steps: 0 run" in result.stderr
