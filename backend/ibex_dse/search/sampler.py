"""Our strategy as an Optuna sampler, and the space as the parameters that any sampler is asked for."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import optuna
from optuna.distributions import BaseDistribution
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState

from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.search import Search
from ibex_dse.search.designs import Design
from ibex_dse.search.forecast import Observation
from ibex_dse.search.space import Space
from ibex_dse.search.strategy import Known, Pick, Strategy
from ibex_dse.search.trials import Result

_CATEGORIES_UP_TO = 64
_DIRECTIONS: dict[str | None, StudyDirection] = {
    "higher": StudyDirection.MAXIMIZE,
    "lower": StudyDirection.MINIMIZE,
}


def new_study(search: Search, sampler: optuna.samplers.BaseSampler) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    directions = [_DIRECTIONS[METRICS[name].better] for name in search.objectives]
    return optuna.create_study(directions=directions, sampler=sampler)


def suggest(space: Space, trial: optuna.Trial) -> int:
    """The number of the combination that the study's sampler wants."""
    index = _suggested(trial, "sweep", len(space.grids))
    dimensions = space.grids[index].dimensions
    return space.number_at(index, [_suggested(trial, f"{index}.{d.name}", len(d.values)) for d in dimensions])


def tell(study: optuna.Study, search: Search, trial: optuna.Trial, result: Result) -> None:
    """A scout, which knows only some of the objectives, counts as pruned."""
    trial.set_user_attr("result", result)
    if all(name in result.metrics for name in search.objectives):
        study.tell(trial, [result.metrics[name] for name in search.objectives])
    else:
        study.tell(trial, state=TrialState.PRUNED if result.competes else TrialState.FAIL)


class Guide(optuna.samplers.BaseSampler):
    """It plans a whole turn, and each `ask` then gets the next of its picks."""

    def __init__(self, space: Space, free_netlists: list[Design]) -> None:
        self._space, self._free_netlists = space, free_netlists
        self._strategy = Strategy(space)
        self.picks: deque[Pick] = deque()

    def plan_start(self, free: Sequence[Design]) -> None:
        self.picks.extend([*map(Pick, free), *self._strategy.opening(free)])

    def plan_turn(self, study: optuna.Study, turn: int) -> None:
        """From the results that the study has been told."""
        asked = [trial.user_attrs for trial in study.get_trials(deepcopy=False)]
        seen = [
            Observation(each["pick"].design, each["pick"].scout, each["result"])
            for each in asked
            if "result" in each
        ]
        known = Known(seen, [each["pick"] for each in asked], self._free_netlists)
        self.picks.extend(self._strategy.choose(turn, known))

    def before_trial(self, study: optuna.Study, trial: FrozenTrial) -> None:
        index, places = self._space.locate(self.picks[0].design.number)
        dimensions = self._space.grids[index].dimensions
        self._params = {f"{index}.{d.name}": place for d, place in zip(dimensions, places, strict=True)}
        self._params["sweep"] = index

    def infer_relative_search_space(
        self, study: optuna.Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return {}

    def sample_relative(
        self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        return {}

    def sample_independent(
        self, study: optuna.Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        return self._params[param_name]


def _suggested(trial: optuna.Trial, name: str, count: int) -> int:
    if count > _CATEGORIES_UP_TO:
        return trial.suggest_int(name, 0, count - 1)
    return trial.suggest_categorical(name, list(range(count)))
