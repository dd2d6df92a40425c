"""Studies on a server."""

import secrets
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

from ibex_dse.client.connection import Connection
from ibex_dse.client.following import follow
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.search_report import SearchReport
from ibex_dse.domain.steps.suggest import USUAL_INSTRUCTIONS
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import parse_study, validate_study
from ibex_dse.domain.suggestion import Suggestion

if TYPE_CHECKING:
    from pandas import DataFrame

_PAGE = 1000

# An empty cell in these is an empty text, and in any other column a missing value.
_TEXT_COLUMNS = (
    "study",
    "part",
    "extensions",
    "parameters",
    "options",
    "uploads",
    "library_version",
    "workload_variant",
    "flags",
    "baseline_differs",
)


class Client:
    """`token` is an API token, for a server with accounts. The default is `IBEX_DSE_TOKEN`.

    Whatever the server refuses is raised as `InputError`, with its message and the field at fault.
    """

    def __init__(self, url: str = "http://127.0.0.1:8000", token: str | None = None) -> None:
        self._server = Connection(url, token)

    def submit(self, study: Path | str | Mapping[str, Any] | Study) -> "RemoteStudy":
        """Takes the path of a study file, or the same as a dictionary."""
        if isinstance(study, Path | str):
            study = parse_study(Path(study).read_bytes(), default_name=Path(study).stem)
        self._server.json("GET", "/session")
        created = self._server.json(
            "POST",
            "/studies",
            json=validate_study(study).model_dump(mode="json", exclude_unset=True),
            # The key makes it safe to submit again when an answer is lost.
            headers={"Idempotency-Key": secrets.token_hex(16)},
        )
        return self._handle(created)

    def study(self, study_id: str) -> "RemoteStudy":
        """One that was submitted before. Its id is in its address in the dashboard."""
        return self._handle(self._server.json("GET", f"/studies/{quote(study_id, safe='')}"))

    def suggest(self, point: int, instructions: int = USUAL_INSTRUCTIONS) -> "RemoteStudy":
        """A new study, of sets of one to this many instructions for the point with this id."""
        body = {"instructions": instructions}
        return self._handle(self._server.json("POST", f"/points/{point:d}/suggestions", json=body))

    def _handle(self, study: dict[str, Any]) -> "RemoteStudy":
        left_out = [f"{each['combination']} {each['reason']}" for each in study["left_out"]]
        return RemoteStudy(self._server, study["id"], study["name"], left_out)


@dataclass(frozen=True)
class RemoteStudy:
    """`baseline`, `within`, `everywhere` and `across` mean what the flags of `ibex-dse run` do."""

    _server: Connection
    id: str
    name: str
    left_out: list[str]
    """The combinations that cannot exist, each with its reason."""

    @property
    def url(self) -> str:
        """Of its page in the dashboard."""
        return self._server.url + self._path

    def follow(self, *, progress: bool = True) -> Self:
        """Waits until every point has ended. Interrupting it leaves the study running."""
        counts = follow(self._server, self._path, show=progress)["counts"]
        if progress and counts["done"] < counts["total"]:
            unfinished = counts["total"] - counts["done"]
            print(f"{unfinished} of {counts['total']} points failed or were cancelled.", file=sys.stderr)
        return self

    def points(
        self, *, baseline: int | None = None, within: Sequence[str] = (), everywhere: bool = False
    ) -> "DataFrame":
        """A row for each point, with the columns of the CSV."""
        return self._frame("export.csv", baseline=baseline, within=within, everywhere=everywhere)

    def breakdowns(self) -> "DataFrame":
        """A row for each part of each breakdown."""
        return self._frame("breakdowns.csv")

    def best(self, question: str, *, across: Sequence[str] = ()) -> "DataFrame":
        """The winner of each group that has one. `attrs["question"]` says how the question was understood."""
        found = self._server.json(
            "GET", f"{self._path}/best", params=_query(question=question, across=across)
        )
        rows = self._rows_of([(each["group"], each["best"]) for each in found["answers"] if each["best"]])
        rows.attrs["question"] = found["question"]["understood"]
        return rows

    def front(self, *metrics: str, across: Sequence[str] = ()) -> "DataFrame":
        """The points on the front of each `group`, from the best on the first metric."""
        found = self._server.json("GET", f"{self._path}/front", params=_query(metrics=metrics, across=across))
        return self._rows_of([(each["group"], point) for each in found["fronts"] for point in each["points"]])

    def latex(
        self, *columns: str, baseline: int | None = None, within: Sequence[str] = (), everywhere: bool = False
    ) -> str:
        query = _query(columns=columns, baseline=baseline, within=within, everywhere=everywhere)
        return self._server.send("GET", f"{self._path}/table.tex", params=query).text

    def measure_baselines(self, points: Sequence[int] | None = None) -> list[str]:
        """Queues the default baselines that the study, or these points, lack. Returns why any cannot be."""
        added = self._server.json("POST", f"{self._path}/baselines", json={"point_ids": points})
        return list(added["impossible"])

    def search(self) -> SearchReport:
        """What its search has found so far."""
        return SearchReport.model_validate(self._server.json("GET", f"{self._path}/search"), extra="ignore")

    def stop_search(self) -> None:
        """The points in progress are finished."""
        self._server.json("POST", f"{self._path}/search/stop")

    def search_on(self, **budget: float) -> Self:
        """With a new budget of `syntheses`, `points` or `minutes`, of which what has been spent is a part."""
        self._server.json("PUT", f"{self._path}/search/budget", json=budget)
        return self

    def suggestions(self) -> Suggestion:
        """For a study from `Client.suggest`."""
        return Suggestion.model_validate(
            self._server.json("GET", f"{self._path}/suggestions"), extra="ignore"
        )

    def keep(self, number: int, name: str | None = None) -> str:
        """Makes a proposal your own upload, and returns what a sweep calls that."""
        kept = self._server.json("POST", f"{self._path}/suggestions/{number:d}/keep", json={"name": name})
        return str(kept["address"])

    def measure_again(self) -> "RemoteStudy":
        """A new study with the same sweeps, by today's methods and defaults."""
        created = self._server.json("POST", f"{self._path}/measure-again")
        return replace(self, id=created["id"], name=created["name"])

    def definition(self) -> Study:
        """Its sweeps, with any that were added since it was submitted."""
        return validate_study(self._server.json("GET", self._path)["definition"])

    def reports(self) -> Iterator[PointReport]:
        """Every point in full, with its output and its profile."""
        return (report for _, report in self._reports())

    def reports_by_id(self) -> dict[int, PointReport]:
        return dict(self._reports())

    def _reports(self) -> Iterator[tuple[int, PointReport]]:
        offset, total = 0, 1
        while offset < total:
            page = self._server.json("GET", f"{self._path}/points", params={"limit": _PAGE, "offset": offset})
            # A newer server may say more than this client knows.
            yield from (
                (each["id"], PointReport.model_validate(each, extra="ignore")) for each in page["items"]
            )
            offset, total = offset + _PAGE, page["total"]

    @property
    def _path(self) -> str:
        return f"/studies/{self.id}"

    def _rows_of(self, chosen: Sequence[tuple[str, int]]) -> "DataFrame":
        rows = self.points().set_index("point").loc[[point for _, point in chosen]].reset_index()
        return rows.assign(group=[group for group, _ in chosen])

    def _frame(self, file: str, **query: Any) -> "DataFrame":
        import pandas as pd  # slow to load, and `run --server` has no use for it

        content = self._server.send("GET", f"{self._path}/{file}", params=_query(**query)).content
        frame = pd.read_csv(
            BytesIO(content),
            dtype=dict.fromkeys(_TEXT_COLUMNS, "str") | {"baseline": "Int64"},
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
        # The copy joins the columns' blocks. With over a hundred, pandas warns at each column that is added.
        return frame.fillna({name: "" for name in _TEXT_COLUMNS if name in frame}).copy()


def _query(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
