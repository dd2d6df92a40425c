import hashlib

import pytest

from ibex_dse.domain.algorithm import Algorithm, Implementation, Operation
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.study_file import validate_study
from ibex_dse.domain.values import Source
from ibex_dse.planning.expand import expand
from ibex_dse.worker.evaluation import Evaluation


@pytest.fixture(scope="session")
def store(settings):
    """`store(name, text)` keeps a file where users' files go, and gives its `Source`."""

    def keep(name, text):
        sha256 = hashlib.sha256(text.encode()).hexdigest()
        path = settings.store / sha256[:12] / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return Source(root="store", path=path.relative_to(settings.store).as_posix(), sha256=sha256)

    return keep


@pytest.fixture(scope="session")
def measure(settings, catalog, store):
    """Measures the function `subject` of a source text, as the one implementation of an algorithm.

    By default it takes no input and returns a status. `operation` changes fields of the `Operation`.
    """

    def run(source, name="subject.S", operation=None, needs=(), catalog=catalog, like="ascon-128", **sweep):
        fields = {"help": "", "call": {"function": "subject"}, "returns_status": True} | (operation or {})
        implementation = Implementation(
            name="subject",
            help="",
            operations=("run",),
            rank=0,
            extensions=needs,
            sources=(store(name, f'#include "dse.h"\n{source}\n'),),
        )
        algorithm = Algorithm(
            name=like,
            family="test",
            title="",
            help="",
            kind="aead",
            operations={"run": Operation(**fields)},
            implementations={"subject": implementation},
        )
        catalog = catalog.model_copy(update={"algorithms": {like: algorithm}})
        study = validate_study({"sweep": [{"algorithm": like, "measure": "cycles", **sweep}]})
        evaluated = Evaluation(catalog, expand(catalog, study).points).run(settings, jobs=1)
        return evaluated[0] if len(evaluated) == 1 else evaluated

    return run


@pytest.fixture(scope="session")
def log_of(settings):
    return lambda point, role: CacheLayout(settings.cache).log(point.plan[role].key).read_text()
