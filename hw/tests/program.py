"""Builds a straight-line test program and, beside it, the words that it must store."""

import random
from pathlib import Path

from hw.tests import isa

FRAME = Path(__file__).parent / "fixtures/frame.S"
ILLEGAL_INSTRUCTION, LOAD_FAULT, STORE_FAULT = 2, 5, 7


class Program:
    """x1 walks the inputs, x2 the results, and x3 belongs to the trap handler (see frame.S)."""

    def __init__(self, seed=0, registers=32):
        self.rng = random.Random(seed)
        self.free = range(4, registers)
        self.x = dict.fromkeys([0, *self.free], 0)
        self.lines, self.inputs, self.expected = [], [], []
        for register in self.free:
            self.load(register)

    def emit(self, *lines):
        self.lines += lines

    def set(self, rd, value):
        if rd:
            self.x[rd] = value

    def load(self, rd, value=None):
        """The load comes last, so that the next instruction meets the hazard."""
        value = isa.operand(self.rng) if value is None else value
        self.inputs.append(value)
        self.emit("addi x1, x1, 4", f"lw x{rd}, -4(x1)")
        self.set(rd, value)

    def store(self, register):
        self.emit(f"sw x{register}, 0(x2)", "addi x2, x2, 4")
        self.expected.append((self.x[register], len(self.lines)))

    def store_all(self, registers=None):
        for register in registers or self.free:
            self.store(register)

    def execute(self, op, rd, rs1, rs2, immediate=None):
        immediate = self.rng.choice(op.immediates) if immediate is None else immediate
        self.emit(op.text(rd, rs1, rs2, immediate))
        self.set(rd, op.compute(self.x[rs1], self.x[rs2], immediate))

    def permute(self, constant, rounds, swap):
        self.emit(ascon_p_text(constant, rounds, swap))
        words = isa.ascon_p([self.x[r] for r in isa.ASCON_REGISTERS], constant, rounds, swap)
        self.x |= zip(isa.ASCON_REGISTERS, words, strict=True)

    def trap(self, line, cause):
        """The handler stores the cause, and goes on after this one four-byte instruction."""
        self.emit(".option push", ".option norvc", line, ".option pop")
        self.expected.append((cause, len(self.lines)))

    def skip(self, line):
        """An instruction that is fetched behind a taken branch, and must have no effect."""
        self.emit(self.rng.choice(["beq x0, x0, 1f", "j 1f"]), line, "1:")

    def source(self, interrupts):
        return "\n".join(
            [
                f"#define INTERRUPTS {int(interrupts)}",
                f"#define RESULTS {len(self.expected)}",
                f'#include "{FRAME}"',
                *self.lines,
                "finish",
                *(f".word {value:#x}" for value in self.inputs),
                "",
            ]
        )

    def check(self, results):
        for (expected, line), word in zip(self.expected, results, strict=True):
            context = "\n".join(self.lines[max(0, line - 14) : line])
            assert word == expected, f"{word:#010x} in place of {expected:#010x} after\n{context}"


def ascon_p_text(constant, rounds, swap):
    return f".insn i 0x0b, 3, x0, x0, {constant | rounds - 1 << 8 | -swap << 11}"


def operand_program(ops, registers=32):
    """Every pair of corners, each single bit and random words, under every immediate."""
    program = Program(seed=1, registers=registers)
    rng = program.rng
    for op in ops:
        pairs = [(a, b) for a in isa.CORNERS for b in isa.CORNERS]
        cases = [(a, b, rng.choice(op.immediates)) for a, b in pairs]
        for immediate in op.immediates:
            if len(op.immediates) < 32:
                cases += [(*divmod(1 << bit, 2**32), immediate) for bit in range(64)]
            cases += [(rng.getrandbits(32), rng.getrandbits(32), immediate) for _ in range(8)]
        cases += [(rng.getrandbits(32), rng.getrandbits(27) << 5 | n, 0) for n in range(32)]
        if "aes32" in op.template:
            cases += [(0, byte << 8 * (byte % 4), byte % 4) for byte in range(256)]
        for a, b, immediate in cases:
            rd, rs1, rs2 = rng.sample(program.free, 3)
            program.load(rs1, a)
            program.load(rs2, b)
            program.execute(op, rd, rs1, rs2, immediate)
            program.store(rd)
    return program


def hazard_program(ops, neighbours, seed, registers=32, bursts=400):
    """Chains in which each instruction reads what the load or instruction just before it wrote."""
    program = Program(seed, registers)
    rng = program.rng
    for _ in range(bursts):
        few = rng.sample(program.free, 3)
        last = few[0]
        for _ in range(rng.randrange(2, 8)):
            kind = rng.random()
            rd, other = (0 if rng.random() < 0.05 else rng.choice(few) for _ in range(2))
            sources = rng.sample([last, other], 2)
            if kind < 0.2:
                program.load(rd)
            elif kind < 0.3:
                program.execute(rng.choice(neighbours), rd, *sources)
            elif kind < 0.35:
                program.skip(rng.choice(ops).text(rd, *sources, 0))
            elif kind < 0.38:
                program.trap(f"lw x{rd}, 0(x0)", LOAD_FAULT)
            else:
                program.execute(rng.choice(ops), rd, *sources)
            last = rd
        program.store_all([last, *few])
    program.store_all()
    return program
