"""Decides, from all runs together, which instructions depend on a secret."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from ibex_dse.flow.timing_check.taint import (
    CERTAIN,
    PUBLIC,
    SOURCES,
    THROUGH_EXTENSION,
    Followed,
    Site,
    SiteKey,
)

_BOTH_WAYS = 3


@dataclass(frozen=True)
class Dependent:
    site: Site
    """As in the run that executed it most often, with the sources of all runs."""
    observed: bool


@dataclass(frozen=True)
class Judged:
    leaks: list[Dependent]
    tag_verdicts: list[Dependent]


@dataclass(frozen=True)
class _History:
    """One site in every run; None where it did not run."""

    sites: Sequence[tuple[Followed, Site | None]]

    @property
    def present(self) -> list[Site]:
        return [site for _, site in self.sites if site]

    @property
    def sources(self) -> int:
        sources = 0
        for site in self.present:
            sources |= site.sources
        return sources & ~PUBLIC

    def values(self, of: Callable[[Site], Hashable], *, refused: bool) -> set[Hashable]:
        return {site and of(site) for run, site in self.sites if run.finished and run.refused == refused}

    def differs(self) -> bool:
        """Between runs with one public course. To run more often is the doing of another instruction."""
        effects = defaultdict(set)
        ways: dict[Hashable, int] = defaultdict(int)
        for run, site in self.sites:
            if site and run.finished:
                effects[run.public_course, site.executions].add(site.effects)
                ways[run.public_course] |= site.ways
        if any(len(each) > 1 for each in effects.values()):
            return True
        # But a branch that goes both ways may end its own loop.
        lengths = Counter(course for course, _ in effects)
        return any(seen == _BOTH_WAYS and lengths[course] > 1 for course, seen in ways.items())


def judge(runs: Sequence[Followed], varied: int, *, checks_own_tag: bool) -> Judged:
    """`varied` has the sources that differ between the runs."""
    keys = dict.fromkeys(key for run in runs for key in run.sites)
    histories = {key: _History([(run, run.sites.get(key)) for run in runs]) for key in keys}
    # No run differs in what the firmware marked, so comparing them cannot clear it.
    certain = CERTAIN | SOURCES["marked"] << THROUGH_EXTENSION
    reached = {key: history for key, history in histories.items() if history.sources & certain}
    verdicts = {key for key in reached if _is_tag_verdict(_secret_or_public(runs, key))}
    if checks_own_tag:
        verdicts |= _own_tag_verdict(reached)
    leaks = [key for key in reached if key not in verdicts]

    # Behind a secret branch anything may differ, so only without one does a difference name a cause.
    diverges = any(kind in ("branch", "jump") for _, _, kind, _ in leaks)
    named = {pc for pc, _, _, _ in reached}
    for key, history in histories.items():
        if key in reached:
            continue
        unseen_flow = not (diverges or key[0] in named)
        if (history.sources or unseen_flow) and history.differs():
            leaks.append(key)
    return Judged(
        [_dependent(histories[key], varied) for key in leaks],
        [_dependent(histories[key], varied) for key in verdicts],
    )


def _dependent(history: _History, varied: int) -> Dependent:
    busiest = max(history.present, key=lambda site: site.executions)
    return Dependent(busiest._replace(sources=history.sources or varied), history.differs())


def _secret_or_public(runs: Sequence[Followed], key: SiteKey) -> _History:
    """A comparison may give a constant for a right tag, and something secret only for a wrong one."""
    pc, _, kind, _ = key
    return _History([(run, run.sites.get(key) or run.sites.get((pc, 0, kind, False))) for run in runs])


def _is_tag_verdict(history: _History) -> bool:
    """Whether it tells that the tag was right or wrong, and nothing else.

    An early exit does not pass: it acts differently for tags that go wrong at different places.
    """
    if len({site and site.executions for _, site in history.sites}) == 1:
        return _follows_verdict(history, lambda site: site.effects)
    # It ran more often after one verdict, so ask more: that it read the same under several keys.
    keys = {run.case.inputs.key for run, site in history.sites if site}
    return len(keys) > 1 and _follows_verdict(history, lambda site: site.operands)


def _follows_verdict(history: _History, of: Callable[[Site], Hashable]) -> bool:
    accepted, refused = (history.values(of, refused=each) for each in (False, True))
    return len(accepted) == len(refused) == 1 and accepted != refused


def _own_tag_verdict(reached: dict[SiteKey, _History]) -> set[SiteKey]:
    """A round trip takes no forgery. Its verdict is the one branch that runs once and reads the same."""
    once = {
        key
        for key, history in reached.items()
        if key[2] == "branch"
        and all(site and site.executions == 1 for _, site in history.sites)
        and len({site.operands for site in history.present}) == 1
    }
    return once if len(once) == 1 else set()
