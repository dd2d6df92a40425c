"""The wire models that were fitted to layouts of the built-in technologies."""

import tomllib
from functools import cache

from ibex_dse import assets
from ibex_dse.catalog.technologies.manifest import FOLDER
from ibex_dse.domain.wires import WireFit

FIT_FILE = "wires.toml"


@cache
def wire_fits() -> dict[str, WireFit]:
    files = sorted(assets.asset(FOLDER).glob(f"*/{FIT_FILE}"))
    fits = (WireFit.model_validate(tomllib.loads(path.read_text())) for path in files)
    return {fit.technology: fit for fit in fits}
