"""`run --against`: the regression gate's input and its verdict."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.errors import InputError
from ibex_dse.reporting import inputs
from ibex_dse.reporting.gate import Regression, Verdict, judge, read_earlier, read_tolerances
from ibex_dse.reporting.quantities import number
from ibex_dse.reporting.sheet import Sheet, naming, why_missing


class Gate:
    """Reads its files and flags before the run, so that a slip in them costs no time."""

    def __init__(self, path: Path, tolerances: Sequence[str], written: Iterable[Path]) -> None:
        if any(path.resolve() == each.resolve() for each in written):
            raise InputError(f"this run would overwrite {path}, and the next one would pass", "--against")
        try:
            self._earlier = read_earlier(path.read_bytes())
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}", "--against") from None
        self._path = path
        self._usual, self._named = read_tolerances(tolerances)

    def check(self, points: Sequence[ComparedPoint]) -> tuple[bool, list[str]]:
        """Whether nothing got worse, and the lines that say so. A check that could not fail is refused."""
        verdict = judge(self._earlier, points, self._usual | self._named)
        if not verdict.checked:
            raise InputError(f"{self._path} has no result for any point of this study", "--against")
        if unchecked := [name for name in self._named if name not in verdict.checked]:
            raise InputError(f"no point has {unchecked[0]} both now and in {self._path}", "--tolerance")
        return not verdict.regressions, list(self._lines(verdict, points))

    def _lines(self, verdict: Verdict, points: Sequence[ComparedPoint]) -> Iterator[str]:
        sheet = Sheet.of(points)
        names = naming(sheet.values)

        def name(index: int) -> str:
            return f"#{points[index].point} {inputs.label_of(sheet.values[index], names)}"

        for each in verdict.regressions:
            yield f"worse: {name(each.index)}: {_change(each, points[each.index])}"
        for index in verdict.new:
            yield f"not checked, since it is new: {name(index)}"
        for row in verdict.gone:
            described = (row.get(column) for column in ("algorithm", "label", "implementation", "workload"))
            yield f"no longer in the study: {' · '.join(filter(None, described))}"
        if verdict.of_another_method:
            yield (
                f"not checked: area, timing and energy of {verdict.of_another_method} points, since "
                f"{self._path} has them by another method version. Write it again with --csv."
            )
        worse = len({each.index for each in verdict.regressions})
        checked = ", ".join(verdict.checked)
        yield f"{worse} of {verdict.matched} points got worse since {self._path}. Checked: {checked}."


def _change(regression: Regression, point: ComparedPoint) -> str:
    metric, before, after = regression.metric, regression.before, regression.after
    was = number(int(before) if before.is_integer() else before)
    if after is None:
        return f"{metric} was {was}, and is now missing: {why_missing(point, metric)}"
    share = f" ({(after - before) / abs(before):+.2%})" if before else ""
    return f"{metric} went from {was} to {number(after)}{share}"
