"""The Ascon core and its AXI port, under a manager that stalls and runs ahead at random."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import ascon
from tests.ascon.axi.bench import AXI_REQ, OKAY, SLVERR, Monitor, noise

pytestmark = pytest.mark.slow

CONTROL, DATA, UNMAPPED, LAST = 0x00, 0x04, 0x08, 0x10


class Script:
    """Accesses in order, each with the answer that it must get."""

    def __init__(self):
        self.writes, self.reads = [], []

    def write(self, address, data, response=OKAY, strobes=0xF):
        word = int.from_bytes(data, "little")
        self.writes.append({"awaddr": address, "wdata": word, "wstrb": strobes, "bresp": response})
        self.writes[-1]["after"] = len(self.reads)

    def read(self, address, data, response=OKAY):
        self.reads.append({"araddr": address, "data": data, "rresp": response, "after": len(self.writes)})

    def words(self, data, results=None):
        for i in range(0, len(data) - 3, 4):
            self.write(DATA, data[i : i + 4])
            if results is not None:
                self.read(DATA, results[i : i + 4])

    def stream(self, data, results=None):
        whole = len(data) & ~3
        self.words(data, results)
        self.write(LAST + 4 * (len(data) - whole), data[whole:].ljust(4, b"\xa5"))
        if results is not None:
            self.read(DATA, results[whole:])

    def begin(self, algorithm, inputs, decrypt):
        self.write(CONTROL, bytes([(algorithm == "ascon-aead128") | decrypt << 1 | bool(inputs.ad) << 2]))
        self.words(inputs.key + inputs.nonce + inputs.key)
        if inputs.ad:
            self.stream(inputs.ad)

    def encrypt(self, algorithm, inputs):
        sealed = ascon.encrypt(algorithm, inputs)
        self.begin(algorithm, inputs, decrypt=False)
        self.stream(inputs.message, sealed[:-16])
        self.words(inputs.key)
        self.words(inputs.key, sealed[-16:])

    def decrypt(self, algorithm, inputs, forgery=0):
        sealed = ascon.encrypt(algorithm, inputs)
        tag = (int.from_bytes(sealed[-16:]) ^ forgery).to_bytes(16)
        self.begin(algorithm, inputs, decrypt=True)
        self.stream(sealed[:-16], inputs.message)
        self.words(2 * inputs.key + tag[:12])
        self.read(CONTROL, bytes(4))
        self.words(tag[12:])
        self.read(CONTROL, bytes([not forgery, 0, 0, 0]))
        self.read(DATA, inputs.message[len(inputs.message) & ~3 :])  # and not the expected tag


def play(bench, script, rng, eagerness):
    """A read waits for earlier writes' answers. A write waits only for earlier reads' addresses."""
    monitor, orders = Monitor(), Counter()
    done, writes, reads = monitor.transfers, script.writes, script.reads
    channels = (
        ("aw", writes, "ar", ["awaddr"]),
        ("w", writes, "ar", ["wdata", "wstrb"]),
        ("ar", reads, "b", ["araddr"]),
    )
    for _ in range(100 * (len(writes) + len(reads))):
        pins = noise(rng, AXI_REQ) | {f"{channel}ready": rng.random() < eagerness for channel in "br"}
        for channel, accesses, awaited, fields in channels:
            access = accesses[done[channel]] if done[channel] < len(accesses) else None
            due = channel in monitor.waiting or rng.random() < eagerness
            pins[f"{channel}valid"] = bool(access and due and done[awaited] >= access["after"])
            if pins[f"{channel}valid"]:
                pins |= {name: access[name] for name in fields}
        pins["awprot"] = pins["arprot"] = 0
        offered, bench.to_subordinate = bench.from_subordinate, pins
        bench.settle()
        assert bench.from_subordinate == offered, "an output followed an AXI input within the cycle"
        if pins["wvalid"] and not pins["awvalid"] and done["aw"] == done["w"]:
            orders["data first"] += 1
        if pins["wvalid"] and offered["rvalid"]:
            orders["write under read"] += 1
        moved = monitor.edge(pins | offered)
        if "b" in moved:
            assert offered["bresp"] == writes[done["b"] - 1]["bresp"]
        if "r" in moved:
            read = reads[done["r"] - 1]
            assert offered["rresp"] == read["rresp"]
            assert offered["rdata"].to_bytes(4, "little")[: len(read["data"])] == read["data"]
        bench.tick()
        if (done["b"], done["r"]) == (len(writes), len(reads)):
            return monitor.stalls + orders
    pytest.fail("the link hung")


def random_inputs(rng, ad_bytes, message_bytes):
    return Inputs(
        rng.randbytes(16), rng.randbytes(16), ad=rng.randbytes(ad_bytes), message=rng.randbytes(message_bytes)
    )


@pytest.mark.parametrize("algorithm", ["ascon-128", "ascon-aead128"])
@pytest.mark.parametrize("eagerness", [0.3, 1.0])
def test_every_length_under_back_pressure(bench, algorithm, eagerness):
    rng, script = random.Random(f"{algorithm} {eagerness}"), Script()
    for length in range(34):
        inputs = random_inputs(rng, length * 7 % 34, length)
        script.encrypt(algorithm, inputs)
        # Odd lengths get one wrong bit in the tag; the longest gets the last bit.
        wrong_bit = min(4 * length, 127)
        script.decrypt(algorithm, inputs, forgery=1 << wrong_bit if length % 2 else 0)
    seen = play(bench, script, rng, eagerness)
    if eagerness < 1:
        assert all(seen[case] > 50 for case in ("aw", "w", "b", "ar", "r", "data first", "write under read"))


def test_an_access_out_of_turn_is_refused_and_changes_nothing(bench):
    rng, script = random.Random(1), Script()
    inputs = random_inputs(rng, 0, 9)
    script.write(DATA, b"idle", SLVERR)
    script.read(CONTROL, bytes(4))
    script.write(CONTROL, b"\0")
    script.words(inputs.key)
    script.write(LAST, b"soon", SLVERR)
    script.write(UNMAPPED, b"none", SLVERR)
    script.write(DATA, b"half", SLVERR, strobes=0x3)
    script.write(CONTROL, b"\1", SLVERR, strobes=0x1)
    script.read(UNMAPPED, b"", SLVERR)
    script.read(LAST, b"", SLVERR)
    script.words(inputs.nonce + inputs.key)
    script.stream(inputs.message, ascon.encrypt("ascon-128", inputs)[:-16])
    play(bench, script, rng, 0.5)


def test_a_new_message_may_cut_the_last_one_short(bench):
    rng, script = random.Random(2), Script()
    inputs = random_inputs(rng, 5, 20)
    for words in range(17):
        script.write(CONTROL, b"\3")
        script.words(rng.randbytes(4 * words))
        script.encrypt("ascon-128", replace(inputs, nonce=rng.randbytes(16)))
    play(bench, script, rng, 0.7)
