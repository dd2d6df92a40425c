import os
import subprocess
import sys
from pathlib import Path

import pytest

INSTALLED = Path(sys.executable).with_name("ibex-dse")


@pytest.fixture(scope="session")
def ibex_dse(settings):
    """Runs the installed command, as a user would."""

    def run(*arguments, program=INSTALLED, cwd=None, **variables):
        env = {name: value for name, value in os.environ.items() if not name.startswith("IBEX_DSE_")}
        env |= {"IBEX_DSE_HOME": str(settings.home), "IBEX_DSE_CACHE_DIR": str(settings.cache)} | variables
        return subprocess.run([program, *arguments], env=env, cwd=cwd, capture_output=True, text=True)

    return run
