"""Which choices matter: each one's effect, from pairs of measured designs that differ in nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from statistics import median

from ibex_dse.domain.search_report import Change, Effect
from ibex_dse.reporting import inputs
from ibex_dse.reporting.quantities import QUANTITIES
from ibex_dse.reporting.subjects import Subject

Choices = frozenset[tuple[str, str]]
_Move = tuple[str, str, str]
"""An input, and the values that it goes from and to."""

_EXTENSION = "extensions:"
_VALUES_PAIRED = 6


def effects_of(subjects: Sequence[Subject], metrics: Sequence[str]) -> tuple[list[Effect], list[str]]:
    """With the titles of the choices that vary, but in no pair alone.

    Firmware goes with its hardware, so hardware is compared on the best firmware measured on it: best
    by the first of `metrics`.
    """
    measured = [s for s in subjects if s.competes and all(name in s.metrics for name in metrics)]
    varying = [name for name in inputs.varying(each.values for each in measured) if name != "uploads"]
    varying = [name for name in varying if inputs.describe(name).role != "extent"]
    of_hardware = [name for name in varying if inputs.describe(name).layer != "firmware"]
    goal = QUANTITIES[metrics[0]]
    worst_first = sorted(measured, key=lambda each: -goal.cost(each.metrics[goal.name]))

    pairs: dict[_Move, list[tuple[Subject, Subject]]] = defaultdict(list)
    varied: set[str] = set()
    for names, is_firmware in ((of_hardware, False), (varying, True)):
        designs = {_choices(each, names): each for each in worst_first}
        for name in sorted({name for choices in designs for name, _ in choices}):
            if _has_an_effect(name) and (_input(name) not in of_hardware) == is_firmware:
                varied.add(name)
                for move, pair in _pairs(designs, name):
                    pairs[move].append(pair)
    effects = [_effect(move, found, metrics) for move, found in pairs.items()]
    effects.sort(key=lambda each: -max((abs(change.median) for change in each.changes.values()), default=0))
    everywhere = {
        name for name in varied if len({dict(_choices(s, varying)).get(name) for s in measured}) == 1
    }
    return effects, [_title(name) for name in sorted(varied - everywhere - {name for name, _, _ in pairs})]


def _choices(subject: Subject, names: Sequence[str]) -> Choices:
    """Each extension is a choice of its own."""
    values = {name: subject.values[name] for name in names if name in subject.values}
    extensions = filter(None, values.pop("extensions", "").split("+"))
    return frozenset([*values.items(), *((_EXTENSION + name, "on") for name in extensions)])


def _input(name: str) -> str:
    return "extensions" if name.startswith(_EXTENSION) else name


def _has_an_effect(name: str) -> bool:
    """Another job is no choice, and nothing is compared across technologies."""
    return inputs.describe(_input(name)).role != "problem" and name not in inputs.NEVER_CROSSED


def _pairs(designs: dict[Choices, Subject], name: str) -> Iterator[tuple[_Move, tuple[Subject, Subject]]]:
    alike: dict[Choices, dict[str, Subject]] = defaultdict(dict)
    for choices, subject in designs.items():
        value = dict(choices).get(name, "")
        alike[choices - {(name, value)}][value] = subject
    for by_value in alike.values():
        values = sorted(by_value, key=_order)
        moves = combinations(values, 2) if len(values) <= _VALUES_PAIRED else pairwise(values)
        for before, after in moves:
            yield (name, before, after), (by_value[before], by_value[after])


def _order(value: str) -> tuple[bool, float, str]:
    """The default first, and numbers by size."""
    return bool(value), float(value) if value.replace(".", "", 1).isdigit() else 0, value


def _effect(move: _Move, pairs: Sequence[tuple[Subject, Subject]], metrics: Sequence[str]) -> Effect:
    name, before, after = move
    changes = {}
    for metric in metrics:
        shares = [
            (second.metrics[metric] - first.metrics[metric]) / abs(first.metrics[metric])
            for first, second in pairs
            if first.metrics[metric]
        ]
        if shares:
            changes[metric] = Change(median=median(shares), least=min(shares), most=max(shares))
    if name.startswith(_EXTENSION):
        choice = f"Adding {_title(name)}"
    else:
        choice = f"{_title(name)}: {inputs.text_of(name, before)} to {inputs.text_of(name, after)}"
    return Effect(input=_input(name), choice=choice, pairs=len(pairs), changes=changes)


def _title(name: str) -> str:
    return name.removeprefix(_EXTENSION) if name.startswith(_EXTENSION) else inputs.describe(name).title
