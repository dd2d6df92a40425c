"""Builds the dashboard for a wheel made from sources that lack it, as in `pip install git+…`."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class DashboardHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable" or (root / "frontend/dist/index.html").is_file():
            return
        if not shutil.which("npm"):
            raise RuntimeError("Building ibex-dse from source needs Node 20.19 or later, for the dashboard.")
        subprocess.run(["bash", root / "scripts/setup", "dashboard"], check=True)
