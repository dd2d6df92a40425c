"""Runs one of our packages that read users' code as a program, under the step's limits and in its sandbox."""

import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from ibex_dse import formulas
from ibex_dse.flow import rewriting
from ibex_dse.flow.rewriting.job import ANSWER, JOB
from ibex_dse.flow.step import Context


def folders_of(*packages: ModuleType) -> tuple[Path, ...]:
    """All that such a program reads of ours, which the step must list among its files."""
    return tuple(Path(each.__path__[0]) for each in dict.fromkeys([formulas, rewriting, *packages]))


def ask(context: Context, package: ModuleType, job: dict[str, Any], name: str) -> Any:
    roots = (Path(each.__path__[0]).parents[each.__name__.count(".")] for each in (formulas, package))
    (context.scratch / JOB).write_text(json.dumps(job))
    path = os.pathsep.join(map(str, roots))
    context.run([sys.executable, "-P", "-m", package.__name__], env={"PYTHONPATH": path}, name=name)
    return json.loads((context.scratch / ANSWER).read_bytes())
