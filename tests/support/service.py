"""The service inside the test's own process, with a worker that moves only when it is told to."""

import json
from pathlib import Path

from ibex_dse.domain.cache_entry import disk_bytes
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.step import Step
from ibex_dse.flow.runner import NeedsMissing, execute
from ibex_dse.service import housekeeping
from ibex_dse.service.queue import claims, workers

CYCLES = {"algorithm": "ascon-128", "implementation": "rv32i", "workload": "zigbee", "measure": "cycles"}

FIRMWARE_SEARCH = {
    "search": {"objectives": ["cycles", "memory_bytes"], "budget": {"points": 8}, "at_once": 2},
    "sweep": CYCLES
    | {
        "implementation": ["rv32i", "rv32i-size", "zbkb"],
        "optimisation": ["O1", "O2", "Os"],
        "compressed": [True, False],
    },
}
"""Twelve designs on one simulator, beside six that it cannot run."""

# Enough to plan and claim with, for tests that run no tool.
NAMED_TOOLS = {kind: {kind: "1"} for kind in ("verilate", "compile", "simulate", "trace")}

BUILT = claims.Success('{"code_bytes": 1, "data_bytes": 0}', "a log", 10, 2.0, cached=False)
"""An ending for a verilate or compile step."""

LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")


class HandWorker:
    def __init__(self, service, tools=NAMED_TOOLS, name="hand", slots=1, **more):
        self.service, self.tools = service, tools
        self.id = workers.register(
            service.database, name, slots=slots, memory_bytes=2**30, tools=tools, **more
        )

    def beat(self):
        workers.beat(self.service.database, self.id, [], self.tools)

    def catch_up(self):
        self.beat()
        while housekeeping.catch_up(self.service):
            pass

    def claim(self, *kinds):
        return next(iter(self.claim_up_to(1, *kinds)), None)

    def claim_up_to(self, count, *kinds):
        self.catch_up()
        offers = {kind: workers.fingerprint(kind, self.tools[kind]) for kind in kinds or self.tools}
        return claims.claim(self.service.database, self.id, offers, dict.fromkeys(offers, count))

    def end(self, claim, outcome):
        stored = claim.step_id in claims.finish(self.service.database, {claim: outcome})
        self.catch_up()
        return stored

    def run_all(self):
        """Runs the real steps until none is left, and returns their kinds."""
        layout, kinds = CacheLayout(self.service.settings.cache), []
        while claim := self.claim():
            kinds.append(claim.kind)
            try:
                outcome = execute(Step.model_validate_json(claim.definition), self.service.settings)
            except NeedsMissing as lost:
                self.end(claim, claims.Failure(str(lost), transient=True, lost_needs=tuple(lost.keys)))
                continue
            assert outcome.status == "done", outcome.error
            log = layout.log(claim.key).read_text() if layout.log(claim.key).exists() else ""
            size = disk_bytes(layout, claim.key)
            self.end(
                claim, claims.Success(json.dumps(outcome.result), log, size, outcome.seconds, outcome.cached)
            )
        return kinds


def submit(client, name="A study", **changes):
    response = client.post("/studies", json={"name": name, "sweep": CYCLES | changes})
    assert response.status_code == 201, response.text
    return f"/studies/{response.json()['id']}"


def add_library(client, name, **fields):
    files = {
        "liberty": (LIBERTY.name, LIBERTY.read_bytes()),
        "lef": ("cells.lef", LIBERTY.with_suffix(".lef").read_bytes()),
    }
    return client.post("/technologies", data={"name": name, **fields}, files=files)


def add_program(client, name, source="int main(void) { return 0; }\n"):
    return client.post("/uploads", data={"name": name}, files={"files": ("src/main.c", source.encode())})


def sizes(*message_bytes):
    return {"message_bytes": list(message_bytes)}


def get(client, path, **query):
    response = client.get(path, params=query)
    assert response.status_code == 200, response.text
    return response.json()


def error(response, status):
    assert response.status_code == status, response.text
    return response.json()["error"]
