"""An uploaded extension as the lint step leaves it: one file, whose modules have names of their own."""

from pathlib import Path

from ibex_dse.domain.extension import ExtensionUse


def vetted_file(folder: Path, name: str) -> Path:
    """`folder` is the lint step's."""
    return folder / f"{name}.sv"


def prefix(name: str) -> str:
    """The name is in capitals, so it ends where `own` starts and no two uploads can make the same word."""
    return f"U_{name.upper().replace('-', '_')}_own_"


def renamed(extension: ExtensionUse) -> ExtensionUse:
    return extension.model_copy(update={"module": prefix(extension.name) + extension.module})
