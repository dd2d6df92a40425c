"""The points that no rival beats on every objective."""

from collections.abc import Iterable, Mapping, Sequence

from ibex_dse.domain.compared import Front
from ibex_dse.domain.errors import InputError
from ibex_dse.reporting.baselines import DEFAULT, Choice
from ibex_dse.reporting.quantities import Quantity, objective
from ibex_dse.reporting.rivals import rivals
from ibex_dse.reporting.subjects import Subject

Costs = tuple[float, ...]


def read_objectives(text: str, field: str) -> list[Quantity]:
    """From names with commas between them."""
    objectives = list(dict.fromkeys(objective(name, field) for name in text.replace(",", " ").split()))
    if len(objectives) < 2:
        raise InputError("a front needs two or more metrics, such as area_kge,energy_nj", field)
    return objectives


def find_fronts(
    subjects: Sequence[Subject],
    objectives: Sequence[Quantity],
    across: Iterable[str] = (),
    choice: Choice = DEFAULT,
) -> list[Front]:
    fronts = []
    for group in rivals(subjects, [each.name for each in objectives], across, choice):
        costs = {
            point: tuple(each.cost(figures[each.name]) for each in objectives)
            for point, figures in group.figures.items()
        }
        fronts.append(
            Front(
                group=group.label,
                points=tuple(undominated(costs)),
                passed_over=group.passed_over,
                unjudged=group.unjudged,
            )
        )
    return fronts


def undominated(costs: Mapping[int, Costs]) -> list[int]:
    """Ties all stay. In sorted order only an earlier point can dominate a later one."""
    front: list[int] = []
    for point in sorted(costs, key=lambda each: costs[each]):
        # With two objectives, the last point on the front is the only one worth asking.
        earlier = front[-1:] if len(costs[point]) == 2 else front
        if not any(_dominates(costs[rival], costs[point]) for rival in earlier):
            front.append(point)
    return front


def _dominates(first: Costs, second: Costs) -> bool:
    return first != second and all(a <= b for a, b in zip(first, second, strict=True))
