import os
import sys
from importlib.metadata import entry_points
from subprocess import CompletedProcess

import pytest


@pytest.fixture
def ibex_dse(settings, tmp_path, monkeypatch, capsys):
    """Runs the command in this process, which spares each of many calls Python's start."""
    (script,) = entry_points(group="console_scripts", name="ibex-dse")
    for name in list(os.environ):
        if name.startswith("IBEX_DSE_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("IBEX_DSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("IBEX_DSE_CACHE_DIR", str(settings.cache))

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["ibex-dse", *words])
        with pytest.raises(SystemExit) as ended:
            script.load()()
        return CompletedProcess(words, ended.value.code, *capsys.readouterr())

    return run
