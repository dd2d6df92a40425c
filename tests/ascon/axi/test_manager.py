"""The bridge's manager against subordinates that stall at random."""

import random
from collections import deque

import pytest

from tests.ascon.axi.bench import AXI_RSP, BUS_REQ, DECERR, OKAY, SLVERR, Monitor, noise

pytestmark = pytest.mark.slow

REQUESTS = 400


class Subordinate:
    """Records what it is asked, and answers anything. A `wary` one is ready only after VALID."""

    def __init__(self, rng, eagerness, wary):
        self.rng, self.eagerness, self.wary = rng, eagerness, wary
        self.addresses, self.data = deque(), deque()
        self.owed = {"b": deque(), "r": deque()}
        self.asked, self.answers = [], []

    def drive(self, offered, monitor):
        pins = noise(self.rng, AXI_RSP)
        for channel in ("aw", "w", "ar"):
            pins[f"{channel}ready"] = self.rng.random() < self.eagerness
        if self.wary:
            # AXI lets a subordinate wait for both VALIDs of a write before it takes either.
            pins["awready"] &= offered["awvalid"] and (offered["wvalid"] or bool(self.data))
            pins["wready"] &= offered["wvalid"] and (offered["awvalid"] or bool(self.addresses))
            pins["arready"] &= offered["arvalid"]
        for channel, owed in self.owed.items():
            due = channel in monitor.waiting or self.rng.random() < self.eagerness
            pins |= owed[0] if owed and due else {f"{channel}valid": 0}
        return pins

    def take(self, link, moved):
        response = self.rng.choice([OKAY, OKAY, SLVERR, DECERR])
        if "aw" in moved:
            self.addresses.append(link["awaddr"])
        if "w" in moved:
            self.data.append((link["wdata"], link["wstrb"]))
        if self.addresses and self.data:
            self.asked.append((self.addresses.popleft(), *self.data.popleft()))
            self.owed["b"].append({"bvalid": 1, "bresp": response})
            self.answers.append((response != OKAY, None))
        if "ar" in moved:
            word = self.rng.getrandbits(32)
            self.asked.append((link["araddr"],))
            self.owed["r"].append({"rvalid": 1, "rresp": response, "rdata": word})
            self.answers.append((response != OKAY, word))
        for channel in moved & {"b", "r"}:
            self.owed[channel].popleft()


@pytest.mark.parametrize("wary", [False, True])
@pytest.mark.parametrize("eagerness", [0.15, 0.5, 1.0])
def test_requests_and_answers_cross_in_order_under_back_pressure(bench, eagerness, wary):
    rng = random.Random(f"{eagerness} {wary}")
    subordinate, monitor = Subordinate(rng, eagerness, wary), Monitor()
    granted, answers = [], []
    for _ in range(100 * REQUESTS):
        if not bench.bus_req and len(granted) < REQUESTS and rng.random() < 0.7:
            bench.bus_req = noise(rng, BUS_REQ) | {"req": 1}
        bench.settle()
        offered = bench.from_manager
        bench.to_manager = subordinate.drive(offered, monitor)
        bench.settle()
        assert bench.from_manager == offered, "an output followed an AXI input within the cycle"
        link, reply = offered | bench.to_manager, bench.bus_rsp
        subordinate.take(link, monitor.edge(link))
        if reply["rvalid"]:
            was_read = len(granted[len(answers)]) == 1
            answers.append((bool(reply["err"]), reply["rdata"] if was_read else None))
        bench.tick()
        if reply["gnt"]:
            request, bench.bus_req = bench.bus_req, {}
            granted.append((request["addr"], *((request["wdata"], request["be"]) if request["we"] else ())))
        if len(answers) == REQUESTS:
            break
    assert len(answers) == REQUESTS, "the link hung"
    assert subordinate.asked == granted
    assert answers == subordinate.answers
    if eagerness < 1:
        assert all(monitor.stalls[channel] > 50 for channel in ("aw", "w", "ar"))
