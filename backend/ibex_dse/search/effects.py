"""Which choices matter: each one's effect, from pairs of measured designs that differ in nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import median

from ibex_dse.domain.search_report import Change, Effect
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB
from ibex_dse.reporting import inputs
from ibex_dse.reporting.quantities import QUANTITIES
from ibex_dse.reporting.subjects import Subject

Choices = frozenset[tuple[str, str]]
_Move = tuple[str, str, str]
"""An input, and the values that it goes from and to."""

_EXTENSION = "extensions:"
_FEW = 3


def effects_of(subjects: Sequence[Subject], metrics: Sequence[str]) -> tuple[list[Effect], list[str]]:
    """With the titles of the choices that vary, but in no pair alone.

    An extension needs its own firmware, so it is compared on the best that was measured with and without
    it, by the first of `metrics`.
    """
    measured = [_as_chosen(s) for s in subjects if s.competes and all(name in s.metrics for name in metrics)]
    varying = [name for name in inputs.varying(each.values for each in measured) if name != "uploads"]
    varying = [name for name in varying if _is_a_choice(name, measured)]
    of_hardware = [name for name in varying if inputs.describe(name).layer != "firmware"]
    goal = QUANTITIES[metrics[0]]
    worst_first = sorted(measured, key=lambda each: -goal.cost(each.metrics[goal.name]))
    whole = {_choices(each, varying): each for each in worst_first}
    by_hardware = {_choices(each, of_hardware): each for each in worst_first}
    # Where each core has one firmware, that is no choice, but comes with the core.
    firmware_is_chosen = len(by_hardware) < len(whole)

    pairs: dict[_Move, list[tuple[Subject, Subject]]] = defaultdict(list)
    not_isolated = []
    designs = whole if firmware_is_chosen else by_hardware
    for name in sorted(filter(_has_an_effect, {name for choices in designs for name, _ in choices})):
        found = list(_pairs(by_hardware if name.startswith(_EXTENSION) else designs, name))
        for move, pair in found:
            pairs[move].append(pair)
        if not found and len({dict(choices).get(name) for choices in designs}) > 1:
            not_isolated.append(_title(name))
    alone = {name.removeprefix(_EXTENSION) for name, _, _ in pairs}
    for move, pair in _swaps(by_hardware.values(), of_hardware):
        if not alone.issuperset(filter(None, "+".join(move[1:]).split("+"))):
            pairs[move].append(pair)

    def size(effect: Effect) -> list[float]:
        return [abs(effect.changes[name].median) if name in effect.changes else 0 for name in metrics]

    effects = (_effect(move, found, metrics) for move, found in pairs.items())
    return sorted(effects, key=size, reverse=True), not_isolated


def _as_chosen(subject: Subject) -> Subject:
    """An SRAM that has grown to hold the firmware is no choice, and neither are the figures of its size."""
    values = {name: value for name, value in subject.values.items() if not inputs.describe(name).detail_of}
    if subject.values.get("sram_grown") == "true":
        values["sram_kib"] = str(DEFAULT_SRAM_KIB)
    return replace(subject, values=values)


def _is_a_choice(name: str, subjects: Sequence[Subject]) -> bool:
    """Not how much was measured, nor a setting that only comes with its implementation."""
    described = inputs.describe(name)
    if described.layer != "firmware" or name == "implementation":
        return described.role != "extent"
    firmware = [(each.values["algorithm"], each.values["implementation"]) for each in subjects]
    return len(set(firmware)) < len(
        set(zip(firmware, (each.values.get(name) for each in subjects), strict=True))
    )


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
    """Of more than a few values, each is set against the one that most pairs have."""
    alike: dict[Choices, dict[str, Subject]] = defaultdict(dict)
    for choices, subject in designs.items():
        value = dict(choices).get(name, "")
        alike[choices - {(name, value)}][value] = subject
    uses: Counter[str] = Counter()
    for by_value in alike.values():
        uses += Counter(dict.fromkeys(by_value, len(by_value) - 1))
    values = sorted(uses, key=_order)
    usual = max(values, key=uses.__getitem__, default="")
    moves = combinations(values, 2) if len(values) <= _FEW else ((usual, v) for v in values if v != usual)
    for before, after in moves:
        for by_value in alike.values():
            if before in by_value and after in by_value:
                yield (name, before, after), (by_value[before], by_value[after])


def _swaps(
    by_hardware: Iterable[Subject], names: Sequence[str]
) -> Iterator[tuple[_Move, tuple[Subject, Subject]]]:
    """Between cores whose extensions differ in more than one."""
    designs = {frozenset((name, each.values.get(name, "")) for name in names): each for each in by_hardware}
    for move, pair in _pairs(designs, "extensions"):
        before, after = (set(filter(None, each.split("+"))) for each in move[1:])
        if len(before ^ after) > 1:
            yield move, pair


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
