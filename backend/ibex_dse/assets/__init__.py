"""Finds the files that ship with the product: `hw`, `firmware`, `migrations`, `studies` and the dashboard."""

from pathlib import Path

_HERE = Path(__file__).resolve().parent

ROOT = _HERE if (_HERE / "hw").is_dir() else _HERE.parents[2]
"""A wheel carries the assets in this package; a checkout has them at its top."""


def asset(path: str) -> Path:
    return ROOT / path
