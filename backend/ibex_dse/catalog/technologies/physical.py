"""Reads a lab's own physical settings, and checks their names against its LEF files."""

import re
import tomllib
from collections.abc import Sequence
from fnmatch import filter as matching
from pathlib import Path

from pydantic import ValidationError

from ibex_dse.cells.liberty import read_text
from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.documents import parse_manifest
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.physical import Physical


def read_physical(path: Path, lefs: Sequence[Path]) -> Physical:
    """The file holds the settings alone, or as the table `[physical]`."""
    try:
        data = parse_manifest(path.read_bytes())
        physical = Physical.model_validate(data.get("physical", data))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", "physical") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}", "physical") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name} is not TOML: {error}", "physical") from None
    except ValidationError as error:
        raise input_error(error.errors()).within("physical") from None

    text = "\n".join(map(read_text, lefs))
    cells = (physical.tap_cell, physical.diode_cell, *physical.filler_cells, *physical.clock_buffers)
    layers = (*(each.name for each in physical.layers), *(each.layer for each in physical.straps))
    for keyword, names in {
        "SITE": [physical.site],
        "LAYER": [*layers, physical.rail_layer],
        "MACRO": cells,
    }.items():
        defined = set(re.findall(rf"^[ \t]*{keyword}\s+([^\s;]+)", text, re.M))
        if absent := next((name for name in names if name and not matching(defined, name)), None):
            advice = "give the technology's LEF file first, and then the cells'"
            raise InputError(f"no LEF file has the {keyword} {absent}: {advice}", "physical")
    return physical
