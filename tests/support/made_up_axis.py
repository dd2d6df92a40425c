"""A copy of the `domain` package with one more axis: `python -m tests.support.made_up_axis FOLDER`.

A process that has FOLDER on its PYTHONPATH imports that copy.
"""

import shutil
import sys
from pathlib import Path

import ibex_dse.domain

_DECLARATION = """\
    altitude_m: Annotated[
        int,
        Axis(
            title="Altitude (m)",
            help="How high the chip flies",
            role="condition",
            part="technology",
            default={default},
            min=0,
            max=9000,
            phrase="{{}} m high",
        ),
    ] = 0
"""
_END_OF_THE_AXES = "\n\nAXES = "


def add_axis(folder, default=0):
    copy = Path(folder, "ibex_dse", "domain")
    shutil.copytree(ibex_dse.domain.__path__[0], copy, ignore=shutil.ignore_patterns("__pycache__"))
    before, end, after = (copy / "axes.py").read_text(encoding="utf-8").partition(_END_OF_THE_AXES)
    assert end
    declared = before + _DECLARATION.format(default=default) + end + after
    (copy / "axes.py").write_text(declared, encoding="utf-8")
    return str(folder)


if __name__ == "__main__":
    add_axis(sys.argv[1])
