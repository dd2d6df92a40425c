"""Chooses sets of one to N instructions, each set from the one before it.

A set is judged by the time that is left, times the area of the core with it. Savings come from covering the
hot blocks just as the rewriter will, so two instructions that want the same code do not both count it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ibex_dse.flow.rewriting.cover import Cover
from ibex_dse.flow.rewriting.rules import uses_of
from ibex_dse.flow.suggesting import costs
from ibex_dse.flow.suggesting.datapath import Shape, datapath_of, lay_out
from ibex_dse.flow.suggesting.profile import HotBlock, Profile
from ibex_dse.formulas.parsing import MAX_LENGTH, parse
from ibex_dse.formulas.printing import text_of
from ibex_dse.formulas.terms import Wiring, term_of

LEAST_GAIN = 0.01
"""Of the cycles that are left, for each further instruction."""
MOST_VARIANTS = 32

_CORE_GE = 30_000
_AREA_WEIGHT = 2
"""A per cent of area must buy this many of time."""
# The levels of logic that a core has time for, with a multiplier and without, and those around them.
_FREE_LEVELS = {True: 30, False: 15}
_OTHER_LEVELS = 25
_COST_OF_A_LEVEL = 0.0003
_SHAPES_WEIGHED, _SHAPES_TRIED = 60, 8

Variants = tuple[Wiring, ...]
"""One instruction."""


@dataclass(frozen=True)
class Trial:
    instructions: tuple[Variants, ...]
    covers: Mapping[HotBlock, Cover]
    saved_by: Counter[Wiring]
    """By variant."""
    cost: float

    @property
    def saved(self) -> int:
        return self.saved_by.total()

    @property
    def area_ge(self) -> float:
        return _area_ge(self.instructions)


class Chooser:
    def __init__(self, profile: Profile, has_multiplier: bool) -> None:
        self._profile, self._free_levels = profile, _FREE_LEVELS[has_multiplier]
        self._plain = Trial((), {block: Cover(block.flow) for block in profile.blocks}, Counter(), 1)
        self._candidates = {
            block: [
                pattern
                for pattern in block.flow.patterns
                if cover.saving(pattern) > 0
                and lay_out(pattern.term).feeds <= lay_out(pattern.mirrored).feeds
            ]
            for block, cover in self._plain.covers.items()
        }
        self.runner_up: tuple[int, float] | None = None
        """The cycles saved and the area of the fastest further instruction, if none was worth having."""

    def sets(self, most: int) -> list[Trial]:
        by_size: dict[int, Trial] = {}
        current = self._plain
        for _ in range(2 * most):
            if len(current.instructions) == most or not (larger := self._with_one_more(current)):
                break
            current = self._without_the_needless(larger)
            by_size[len(current.instructions)] = current
        return [by_size[size] for size in sorted(by_size) if size <= len(current.instructions)]

    def saved_with(self, terms: Collection[Wiring]) -> int:
        covers = self._covers(set(terms), self._plain)
        return sum(block.times * cover.saved for block, cover in covers.items())

    def _with_one_more(self, current: Trial) -> Trial | None:
        def tried(variants: Variants) -> Trial:
            return self._pruned(self._try((*current.instructions, variants), current))

        gains = self._gains(current)
        ranked = self._ranked(current, gains)
        least_saved = current.saved + LEAST_GAIN * (self._profile.cycles - current.saved)
        trials = map(tried, ranked[:_SHAPES_TRIED])
        worthy = [each for each in trials if each.cost < current.cost and each.saved >= least_saved]
        if ranked and not worthy:
            fastest = tried(max(ranked, key=lambda variants: sum(gains[each] for each in variants)))
            self.runner_up = (fastest.saved - current.saved, fastest.area_ge - current.area_ge)
        return min(worthy, key=lambda each: each.cost, default=None)

    def _gains(self, current: Trial) -> Counter[Wiring]:
        """What each term would save beyond the current set, if its patterns did not overlap."""
        gains: Counter[Wiring] = Counter()
        for block, patterns in self._candidates.items():
            for pattern in patterns:
                gains[pattern.term] += block.times * max(current.covers[block].saving(pattern), 0)
        for term in variant_for(current.instructions):
            del gains[term]
        return +gains

    def _ranked(self, current: Trial, gains: Counter[Wiring]) -> list[Variants]:
        """An instruction for each promising shape, the one that seems best first."""
        by_shape: dict[Shape, list[Wiring]] = defaultdict(list)
        for term, _ in gains.most_common():
            by_shape[lay_out(term).shape].append(term)
        families = sorted(by_shape.values(), key=lambda terms: -sum(gains[t] for t in terms[:MOST_VARIANTS]))
        weighed = [
            each for terms in families[:_SHAPES_WEIGHED] for each in self._grown(current, terms, gains)
        ]
        return [variants for _, variants in sorted(weighed, key=lambda each: each[0])]

    def _grown(
        self, current: Trial, terms: Sequence[Wiring], gains: Counter[Wiring]
    ) -> Iterator[tuple[float, Variants]]:
        """The best term of a shape, and each further one that pays for its wires. With its cost."""
        variants: Variants = ()
        least = float("inf")
        for term in terms[: 2 * MOST_VARIANTS]:
            more = (*variants, term)
            cost = self._cost((*current.instructions, more), current.saved + sum(gains[t] for t in more))
            if cost < least and len(more) <= MOST_VARIANTS and can_be_written(term):
                variants, least = more, cost
        if variants:
            yield least, variants

    def _pruned(self, trial: Trial) -> Trial:
        """Without the variants that turned out to save too little."""
        instructions, saved = list(trial.instructions), trial.saved
        for place, variants in enumerate(trial.instructions):
            for term in sorted(variants, key=trial.saved_by.__getitem__)[:-1]:
                fewer = [*instructions]
                fewer[place] = tuple(each for each in fewer[place] if each != term)
                if self._cost(fewer, saved - trial.saved_by[term]) <= self._cost(instructions, saved):
                    instructions, saved = fewer, saved - trial.saved_by[term]
        return trial if tuple(instructions) == trial.instructions else self._try(tuple(instructions), trial)

    def _without_the_needless(self, trial: Trial) -> Trial:
        """A later instruction may have taken over the work of an earlier one."""
        for variants in trial.instructions[:-1]:
            fewer = self._try(tuple(each for each in trial.instructions if each != variants), trial)
            if (
                trial.saved - fewer.saved < LEAST_GAIN * (self._profile.cycles - fewer.saved)
                or fewer.cost <= trial.cost
            ):
                trial = fewer
        return trial

    def _try(self, instructions: tuple[Variants, ...], similar: Trial) -> Trial:
        variants = variant_for(instructions)
        covers = self._covers(set(variants), similar)
        saved_by: Counter[Wiring] = Counter()
        for block, cover in covers.items():
            for each in cover.replacements.values():
                saved_by[variants[each.pattern.term]] += block.times * each.saved
        return Trial(instructions, covers, saved_by, self._cost(instructions, saved_by.total()))

    def _covers(self, terms: set[Wiring], similar: Trial) -> dict[HotBlock, Cover]:
        changed = terms ^ variant_for(similar.instructions).keys()
        covers = dict(similar.covers)
        for block in self._profile.blocks:
            if any(term in block.patterns for term in changed):
                covers[block] = Cover(block.flow)
                covers[block].replace_all(each for term in terms for each in block.patterns.get(term, ()))
        return covers

    def _cost(self, instructions: Sequence[Variants], saved: int) -> float:
        """1 for the core as it is."""
        cycles = max(1 - saved / self._profile.cycles, 0.01)
        levels = max((_estimate(each)[1] for each in instructions), default=0)
        period = max(1, (_OTHER_LEVELS + levels) / (_OTHER_LEVELS + self._free_levels))
        area = 1 + _AREA_WEIGHT * _area_ge(instructions) / _CORE_GE
        return cycles * period * area * (1 + _COST_OF_A_LEVEL * levels)


def variant_for(instructions: Sequence[Variants]) -> dict[Wiring, Wiring]:
    """For each term that the instructions can stand for, the variant that does."""
    variants = [variant for each in instructions for variant in each]
    return {term: each for each in variants for term in _served_by(each)} | {each: each for each in variants}


@cache
def _served_by(variant: Wiring) -> list[Wiring]:
    return [term_of(formula) for _, formula in uses_of(parse(text_of(variant)))]


def _area_ge(instructions: Sequence[Variants]) -> float:
    operands = max((len(variants[0].inputs) for variants in instructions), default=0)
    return costs.OPERAND_GE * operands + sum(
        costs.INSTRUCTION_GE + _estimate(each)[0] for each in instructions
    )


@cache
def _estimate(variants: Variants) -> tuple[float, float]:
    datapath = datapath_of(variants)
    return costs.area_ge(datapath), costs.depth(datapath)


@cache
def can_be_written(term: Wiring) -> bool:
    """The rewriter knows an instruction only by its formula."""
    text = text_of(term)
    return len(text) <= MAX_LENGTH and term_of(parse(text)) == term
