"""Which edits to our own code change a step's key. The edits are made in a copy of the package."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import ibex_dse
from ibex_dse import assets
from ibex_dse.domain.stages import LAYOUT_KINDS
from ibex_dse.flow import toolchain

# Each line of input asks for a key of every kind, from the files as they then stand.
PRINT_KEYS = """
import json, sys
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.domain.values import Frozen
from ibex_dse.flow import toolchain

assert toolchain.__file__.startswith(sys.argv[1]), toolchain.__file__
toolchain.version = lambda tool: "1"
for _ in sys.stdin:
    toolchain._scripts_digest.cache_clear()
    builder = PlanBuilder(toolchain.detect())
    keys = {kind: builder.add(kind, Frozen(), kind).key for kind in toolchain.kinds()}
    print(json.dumps(keys), flush=True)
"""

# What describes studies and reports, which changes far more often than any step does.
ABOUT_STUDIES = (
    "point",
    "report",
    "study",
    "metrics",
    "lenient",
    "axis",
    "axes",
    "flags",
    "stages",
    "measure",
)


@pytest.fixture(scope="module")
def changed_by(tmp_path_factory):
    """`changed_by("flow/power/*.py")` edits those files, and gives the kinds whose own key changes."""
    top = tmp_path_factory.mktemp("copy")
    package = top / "ibex_dse"
    for portion in ibex_dse.__path__:
        shutil.copytree(portion, package, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("hw", "firmware"):
        (package / "assets" / name).symlink_to(assets.asset(name))

    with subprocess.Popen(
        [sys.executable, "-c", PRINT_KEYS, str(package)],
        env=os.environ | {"PYTHONPATH": str(top)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def keys():
            print(file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        before = keys()

        def edit(*patterns):
            originals = {path: path.read_text() for pattern in patterns for path in package.glob(pattern)}
            assert originals, f"nothing matches {patterns}"
            for path, text in originals.items():
                path.write_text(text + "\nEDITED = True\n")
            after = keys()
            for path, text in originals.items():
                path.write_text(text)
            return {kind for kind in before if after[kind] != before[kind]}

        yield edit


@pytest.mark.parametrize(
    ("files", "kinds"),
    [
        ("flow/steps/timing.py", {"timing"}),
        ("flow/suggesting/choice.py", {"suggest"}),
        ("flow/rewriting/cover.py", {"compile", "compile_clang", "suggest"}),
        ("flow/gates/saif.py", {"energy"}),
        ("flow/gates/cover.py", {"activity"}),  # three imports away from the step
        ("flow/power/sums.py", {"energy"}),
        ("flow/power/prices.py", {"activity", "energy"}),  # the sample is sized by energy
        (
            "flow/simulation/faults.py",
            {"simulate", "kat", "choose", "trace", "activity", "operands", "suggest"},
        ),
    ],
)
def test_editing_a_module_changes_the_keys_of_the_steps_that_import_it(changed_by, files, kinds):
    assert changed_by(files) == kinds


@pytest.mark.parametrize(
    ("module", "readers"),
    [
        ("lint", {"verilate", "operands"}),
        ("verilate", {"operands", "choose", "kat", "simulate", "trace", "activity", "suggest"}),
        ("compile", {"compile_clang", "choose", "kat", "simulate", "trace", "activity", "suggest"}),
        ("reference", {"choose", "kat", "simulate", "trace", "activity", "suggest"}),
        ("operands", set()),
        ("kat", {"choose"}),
        ("choose", set()),
        ("simulate", {"choose", "kat", "trace", "activity", "suggest"}),
        ("trace", set()),
        ("suggest", set()),
        ("synthesise", {"timing", "activity", "energy", *LAYOUT_KINDS}),
        ("timing", {"signoff", "fmax_search", "activity", "energy"}),
        ("fpga", set()),
        ("signoff", {"activity", "energy"}),
        ("fmax_search", set()),
        ("gatesim", {"activity"}),
        ("activity", {"energy"}),
        ("energy", set()),
    ],
)
def test_editing_a_spec_changes_only_its_own_kind_and_those_that_read_it(changed_by, module, readers):
    assert changed_by(f"domain/steps/{module}.py") == {module, *readers}


def test_the_layout_stages_share_their_spec_with_no_other_kind(changed_by):
    assert changed_by("domain/steps/layout_stage.py") == set(LAYOUT_KINDS)


def test_editing_what_describes_studies_changes_no_key(changed_by):
    modules = [f"domain/{name}.py" for name in ABOUT_STUDIES]
    packages = [f"domain/{name}/*.py" for name in ABOUT_STUDIES]
    assert changed_by(*modules, *packages) == set()


def test_no_step_imports_what_describes_studies_even_through_plumbing(monkeypatch):
    monkeypatch.setattr(toolchain, "_PLUMBING", set())
    for kind in toolchain.kinds():
        imported = [
            name.removeprefix("ibex_dse.") for name in toolchain._imported(f"ibex_dse.flow.steps.{kind}")
        ]
        in_domain = {name.split(".")[1] for name in imported if name.startswith("domain.")}
        assert "values" in in_domain
        assert in_domain.isdisjoint(ABOUT_STUDIES), kind
