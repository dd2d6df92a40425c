"""Copies Ibex out of its Python package and patches the copy."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

import pythondata_cpu_ibex

from ibex_dse.domain.errors import StepError

ROOT = Path(pythondata_cpu_ibex.data_location)
_PRIM = ROOT / "vendor/lowrisc_ip/ip/prim/rtl"

# Packages come before their users.
_PRIM_PACKAGES = ("util", "secded", "ram_1p", "mubi", "cipher", "count")
_PRIM_MODULES = (
    "count",
    "lfsr",
    "onehot_check",
    "onehot_enc",
    "onehot_mux",
    "prince",
    "ram_1p_adv",
    "ram_1p_scr",
    "secded_inv_28_22_dec",
    "secded_inv_28_22_enc",
    "secded_inv_39_32_dec",
    "secded_inv_39_32_enc",
    "subst_perm",
)
_NOT_SYNTHESISABLE = {"ibex_top_tracing.sv", "ibex_tracer.sv", "ibex_tracer_pkg.sv"}


def copy_ibex(folder: Path) -> list[Path]:
    """Copy the sources and their headers into `folder/rtl`, and return the sources in order."""
    packages = [*(_PRIM / f"prim_{name}_pkg.sv" for name in _PRIM_PACKAGES), ROOT / "rtl/ibex_pkg.sv"]
    modules = [
        *(_PRIM / f"prim_{name}.sv" for name in _PRIM_MODULES),
        *(p for p in sorted(ROOT.glob("rtl/*.sv")) if p.name not in _NOT_SYNTHESISABLE and p not in packages),
    ]
    target = folder / "rtl"
    copy_headers(target)
    for path in (*packages, *modules):
        shutil.copyfile(path, target / path.name)
    return [target / path.name for path in (*packages, *modules)]


def copy_headers(folder: Path) -> None:
    headers = [
        *_PRIM.glob("*.svh"),
        _PRIM / "prim_assert.sv",
        _PRIM / "prim_flop_macros.sv",
        ROOT / "vendor/lowrisc_ip/dv/sv/dv_utils/dv_fcov_macros.svh",
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for path in headers:
        shutil.copyfile(path, folder / path.name)


def apply_patches(folder: Path, patches: Iterable[Path]) -> None:
    """Apply each patch exactly: one that has to guess where it goes is an error."""
    for patch in patches:
        try:
            done = subprocess.run(
                ["patch", "--batch", "--forward", "--fuzz=0", "--no-backup-if-mismatch", "-p1", "-i", patch],
                cwd=folder,
                capture_output=True,
                text=True,
                check=False,
            )
        except FileNotFoundError:
            raise StepError("`patch` is not installed: run `sudo apt-get install patch`") from None
        if done.returncode:
            raise StepError(
                f"{patch.name} does not fit the installed pythondata-cpu-ibex; install the pinned version\n"
                f"{done.stdout}{done.stderr}"
            )
