"""The catalog of what ships with the product, read once from its manifests."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from pydantic import Field, InstanceOf

from ibex_dse import assets
from ibex_dse.catalog import manifests
from ibex_dse.catalog.inputs import list_inputs
from ibex_dse.catalog.shelf import Shelf
from ibex_dse.catalog.sources import SourceReader
from ibex_dse.domain.algorithm import Algorithm
from ibex_dse.domain.axes import AXES
from ibex_dse.domain.axis import AxisForm
from ibex_dse.domain.core import CoreParameter, Preset
from ibex_dse.domain.extension import Extension
from ibex_dse.domain.metric import Metric
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.roles import Input
from ibex_dse.domain.stages import STAGES, Stage
from ibex_dse.domain.technology import Technology
from ibex_dse.domain.upload import Upload
from ibex_dse.domain.values import Frozen
from ibex_dse.domain.workload import WORKLOAD_PRESETS, WorkloadPreset

_log = logging.getLogger(__name__)


class Catalog(Frozen):
    axes: dict[str, AxisForm]
    inputs: dict[str, Input]
    presets: dict[str, Preset]
    parameters: dict[str, CoreParameter]
    extensions: dict[str, Extension]
    algorithms: dict[str, Algorithm]
    workloads: dict[str, WorkloadPreset]
    technologies: dict[str, Technology]
    default_technology: str
    metrics: dict[str, Metric]
    stages: dict[str, Stage]
    uploads: dict[str, Upload] = {}
    """Every version of every upload, by id."""
    current: dict[str, str] = {}
    """For each name above that is an upload, the id of the version that it stands for."""
    libraries: dict[str, Technology] = Field(default={}, exclude=True)
    """Every added technology, by version."""
    shelf: InstanceOf[Shelf] = Field(default=Shelf(), exclude=True)
    problems: tuple[str, ...]
    """Manifests that could not be read. One bad folder does not take the others with it."""


@cache
def built_in() -> Catalog:
    reader = SourceReader()
    problems: list[str] = []
    core = manifests.read_toml(assets.asset("hw/core.toml"))
    parameters = {name: CoreParameter.model_validate(each) for name, each in core["parameters"].items()}
    return Catalog(
        axes={name: axis.form() for name, axis in AXES.items()},
        inputs=list_inputs(parameters),
        presets=core["presets"],
        parameters=parameters,
        extensions=_extensions(reader, problems),
        algorithms=_algorithms(reader, problems),
        workloads=WORKLOAD_PRESETS,
        technologies={},
        default_technology="",
        metrics=METRICS,
        stages=STAGES,
        problems=tuple(problems),
    )


def _extensions(reader: SourceReader, problems: list[str]) -> dict[str, Extension]:
    found = []
    for manifest in assets.asset("hw/ext").glob("*/extension.toml"):
        with _noting(manifest, problems):
            found.append(manifests.read_extension(manifest, reader))
    return {each.name: each for each in sorted(found, key=_as_in_an_isa_string)}


def _as_in_an_isa_string(extension: Extension) -> tuple[int, str]:
    """Standard extensions, then custom ones, then devices."""
    ranks = {"z": 0, "x": 1}
    return ranks.get(extension.name[0], len(ranks)), extension.name


def _algorithms(reader: SourceReader, problems: list[str]) -> dict[str, Algorithm]:
    found = []
    for family in sorted(assets.asset("firmware/algorithms").glob("*/algorithm.toml")):
        implementations = []
        for manifest in family.parent.glob("*/implementation.toml"):
            with _noting(manifest, problems):
                implementations.append(manifests.read_implementation(manifest, reader))
        with _noting(family, problems):
            found += manifests.read_family(family, implementations)
    return {each.name: each for each in found}


@contextmanager
def _noting(manifest: Path, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except (KeyError, ValueError, OSError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        problems.append(f"{manifest.relative_to(assets.ROOT)}: {cause}")
        _log.warning("Left out of the catalog: %s", problems[-1])
