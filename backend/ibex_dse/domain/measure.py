"""What a study may ask to have measured."""

from typing import Literal

Measure = Literal["cycles", "area", "energy", "layout"]
