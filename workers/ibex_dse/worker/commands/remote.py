"""`ibex-dse run --server`: submits a study, follows it, and downloads its points."""

import os
import secrets
import time
from collections.abc import Iterator
from typing import Any

import httpx
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.study import Study
from ibex_dse.worker.commands.progress import note

_POLL_SECONDS = 0.5
# A server that has answered once may be away this long, as for an upgrade.
_PATIENCE_SECONDS = 600
_PAGE = 1000
_LEFT_OUT_SHOWN = 8


def measure_on(url: str, study: Study) -> list[PointReport]:
    server = _Server(url)
    server.ask("GET", "/session")
    # The key makes it safe to submit again when an answer is lost.
    created = server.ask(
        "POST",
        "/studies",
        json=study.model_dump(mode="json", exclude_unset=True),
        headers={"Idempotency-Key": secrets.token_hex(16)},
    )
    for each in created["left_out"][:_LEFT_OUT_SHOWN]:
        note(f"left out: {each['combination']} {each['reason']}")
    if (more := len(created["left_out"]) - _LEFT_OUT_SHOWN) > 0:
        note(f"left out: {more} more combinations")
    path = f"/studies/{created['id']}"
    note(f"submitted: {server.url}{path}")
    try:
        _follow(server, path)
    except KeyboardInterrupt:
        note("The study goes on running on the server. Cancel it there if you no longer want it.")
        raise
    return list(_points(server, path))


class _Server:
    def __init__(self, url: str) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/api/v1")
        token = os.environ.get("IBEX_DSE_TOKEN", "").strip()
        try:
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            self._client = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=300)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise InputError(f"the URL or IBEX_DSE_TOKEN is not valid: {error}", "--server") from None
        self._answered_at: float | None = None

    def ask(self, method: str, path: str, **request: Any) -> Any:
        while True:
            try:
                response = self._client.request(method, path, **request)
                if response.status_code not in (502, 503, 504):
                    self._answered_at = time.monotonic()
                    return self._read(response)
                cause = f"{response.status_code} {response.reason_phrase}"
            except httpx.TransportError as error:
                cause = str(error) or type(error).__name__
            if self._answered_at is None or time.monotonic() - self._answered_at > _PATIENCE_SECONDS:
                raise InputError(f"cannot reach {self.url}: {cause}", "--server")
            time.sleep(2)

    def _read(self, response: httpx.Response) -> Any:
        if response.status_code == 401:
            raise InputError(
                "the server needs a valid API token: make one in its dashboard", "IBEX_DSE_TOKEN"
            )
        if response.is_redirect:
            raise InputError(f"{self.url} redirects to {response.headers.get('location')}", "--server")
        try:
            body = response.json()
            if response.is_success:
                return body
            message, field = body["error"]["message"], body["error"]["field"]
        except (ValueError, KeyError, TypeError):
            message, field = (
                f"{self.url} does not answer as ibex-dse does ({response.status_code})",
                "--server",
            )
        raise InputError(message, field)


def _follow(server: _Server, path: str) -> None:
    console = Console(stderr=True)
    columns = (
        SpinnerColumn(),
        "{task.description}",
        BarColumn(20),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    told = None
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        tasks = {"points": bars.add_task("points")}
        while (study := server.ask("GET", path))["status"] != "done":
            counts, progress = study["counts"], server.ask("GET", f"{path}/progress")
            ended = counts["total"] - counts["queued"] - counts["running"]
            bars.update(tasks["points"], total=counts["total"], completed=ended)
            for kind in progress["kinds"]:
                if kind["kind"] not in tasks:
                    tasks[kind["kind"]] = bars.add_task(kind["kind"])
                bars.update(tasks[kind["kind"]], total=kind["total"], completed=kind["done"])
            if progress["notice"] and progress["notice"] != told:
                note(told := progress["notice"])
            time.sleep(_POLL_SECONDS)


def _points(server: _Server, path: str) -> Iterator[PointReport]:
    offset, total = 0, 1
    while offset < total:
        page = server.ask("GET", f"{path}/points", params={"limit": _PAGE, "offset": offset})
        # A newer server may say more than this client knows.
        yield from (PointReport.model_validate(point, extra="ignore") for point in page["items"])
        offset, total = offset + _PAGE, page["total"]
