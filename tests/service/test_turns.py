"""Which requests wait for which."""

import anyio
import httpx
from fastapi import FastAPI, Request

from ibex_dse.api import errors, turns


def test_a_fourth_heavy_request_waits_while_light_ones_are_answered(monkeypatch):
    monkeypatch.setattr(turns, "WAIT_SECONDS", 0.2)
    app, entered, release = FastAPI(), [], []
    errors.install(app)
    app.add_middleware(turns.Turns)

    @app.post("/api/v1/studies")
    async def heavy(request: Request):
        entered.append(await request.body())
        await release[0].wait()

    @app.get("/api/v1/studies/{rest:path}")
    async def read(rest: str):
        return rest

    async def never_whole():
        yield b"a slow client"
        await release[0].wait()

    async def scenario():
        release.append(anyio.Event())
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost/api/v1")
        async with anyio.create_task_group() as group:
            for _ in range(3):
                group.start_soon(lambda: client.post("/studies", content=never_whole()))
                group.start_soon(client.post, "/studies")
            await anyio.wait_all_tasks_blocked()
            assert entered == [b""] * 3
            assert (await client.get("/studies/1")).status_code == 200
            for busy in (await client.post("/studies"), await client.get("/studies/1/export.csv")):
                assert (busy.status_code, "busy" in busy.json()["error"]["message"]) == (503, True)
            monkeypatch.setattr(turns, "WAIT_SECONDS", 60)
            release[0].set()
        assert len(entered) == 6
        assert (await client.get("/studies/1/export.csv")).status_code == 200

    anyio.run(scenario)
