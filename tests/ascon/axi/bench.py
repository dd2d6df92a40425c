"""The AXI bench as Python objects, and the protocol's rules as assertions."""

import ctypes
import subprocess
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
HW = HERE.parents[2] / "hw"

# Fields and widths, from the most significant, as the SystemVerilog packages have them.
BUS_REQ = {"req": 1, "we": 1, "be": 4, "addr": 32, "wdata": 32}
BUS_RSP = {"gnt": 1, "rvalid": 1, "err": 1, "rdata": 32}
AXI_REQ = {
    "awvalid": 1,
    "awaddr": 32,
    "awprot": 3,
    "wvalid": 1,
    "wdata": 32,
    "wstrb": 4,
    "bready": 1,
    "arvalid": 1,
    "araddr": 32,
    "arprot": 3,
    "rready": 1,
}
AXI_RSP = {
    "awready": 1,
    "wready": 1,
    "bvalid": 1,
    "bresp": 2,
    "arready": 1,
    "rvalid": 1,
    "rdata": 32,
    "rresp": 2,
}
PAYLOADS = {
    "aw": ("awaddr", "awprot"),
    "w": ("wdata", "wstrb"),
    "b": ("bresp",),
    "ar": ("araddr", "arprot"),
    "r": ("rdata", "rresp"),
}
OKAY, SLVERR, DECERR = 0, 2, 3


def build(folder, sources):
    subprocess.run(
        [
            *("verilator", "--cc", "--exe", "--build", "--top-module", "axi_bench", "--Mdir", folder),
            *("-CFLAGS", "-fPIC", "-LDFLAGS", "-shared", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"),
            *("-o", "bench.so", HW / "rtl/dse_ext_pkg.sv", HW / "rtl/prim/prim_clock_gating.sv"),
            *(*sources, HERE / "axi_bench.sv", HERE / "axi_bench.cpp"),
        ],
        check=True,
    )
    return ctypes.CDLL(str(folder / "bench.so"))


class Bench:
    """Set `bus_req`, `to_manager` and `to_subordinate`; `settle` then gives the other three."""

    def __init__(self, library):
        self._library = library
        self.bus_req, self.to_manager, self.to_subordinate = {}, {}, {}
        self.settle()
        for clock in (0, 1, 0):
            self.settle(clock=clock, out_of_reset=0)
            for side in (self.from_manager, self.from_subordinate):
                assert not any(value for name, value in side.items() if name.endswith("valid"))
        self.settle()

    def settle(self, clock=0, out_of_reset=1):
        pins = 0
        for layout, values in (
            (BUS_REQ, self.bus_req),
            (AXI_RSP, self.to_manager),
            (AXI_REQ, self.to_subordinate),
        ):
            for name, width in layout.items():
                pins = pins << width | values.get(name, 0)
        outputs = ctypes.create_string_buffer(32)
        self._library.settle((pins << 2 | out_of_reset << 1 | clock).to_bytes(32, "little"), outputs)
        pins = int.from_bytes(outputs.raw, "little")
        self.from_subordinate, self.from_manager, self.bus_rsp = groups = {}, {}, {}
        for layout, values in zip((AXI_RSP, AXI_REQ, BUS_RSP), groups, strict=True):
            for name, width in reversed(layout.items()):
                pins, values[name] = divmod(pins, 1 << width)

    def tick(self):
        self.settle(clock=1)
        self.settle()


class Monitor:
    """Watches one link at each rising edge."""

    def __init__(self):
        self.transfers, self.stalls = Counter(), Counter()
        self.waiting = {}

    def edge(self, link):
        """Checks the rules, and returns the channels that transfer."""
        done = self.transfers
        if link["bvalid"]:
            assert done["b"] < min(done["aw"], done["w"]), "BVALID before both of its handshakes"
        if link["rvalid"]:
            assert done["r"] < done["ar"], "RVALID before its address"
        moved = set()
        for channel, fields in PAYLOADS.items():
            payload = [link[name] for name in fields]
            if channel in self.waiting:
                assert link[f"{channel}valid"], f"{channel.upper()}VALID fell before its handshake"
                assert payload == self.waiting.pop(channel), f"{channel.upper()} changed while it waited"
            if link[f"{channel}valid"] and link[f"{channel}ready"]:
                moved.add(channel)
            elif link[f"{channel}valid"]:
                self.waiting[channel] = payload
                self.stalls[channel] += 1
        done.update(moved)
        return moved


def noise(rng, layout):
    """Random values for every signal, since a payload means nothing without its VALID."""
    return {name: rng.getrandbits(width) for name, width in layout.items()}
