"""Seeded programs that mix 64 bytes of input into 512 of output, in every way that a rewriter could break.

The assembly keeps no calling convention: any register may carry a value into a call, or out of it. Some
registers are nearly always written before they are read, so that a wrong guess at what is dead shows only
now and then.
"""

import random

WORDS = 128

_STATE = ["a0", "a1", "a2", "s0", "s1", "s2", "t3"]
_TEMPORARIES = ["a3", "a4", "a5", "t1", "t2", "s3"]
_MASKS = ["a6", "s4"]
_NUMBERS = [0x55555555, 0x0F0F0F0F, 0x00FF00FF, 0xFFFF, 0xFF00, 3329, 0x80000000, 0x9E3779B9, 5, -1]
_ON_REGISTERS = ["add", "sub", "xor", "or", "and"] * 4 + ["sll", "srl", "sra", "slt", "sltu"]
_MULTIPLYING = ["mul", "mulh", "mulhu", "mulhsu"]
_FUNCTIONS = 8


class _Assembly:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.labels = 0

    def label(self):
        self.labels += 1
        return f".Lr{self.labels}"

    def source(self):
        kind = self.rng.choices([_STATE, _TEMPORARIES, _MASKS, ["zero"]], [40, 2, 4, 1])[0]
        return self.rng.choice(kind)

    def operation(self, rd, first, second):
        rng = self.rng
        kind = rng.choices(["registers", "shift", "immediate", "multiply"], [10, 7, 3, 0.4])[0]
        if kind == "shift":
            return (
                f"{rng.choice(['slli', 'srli', 'srai'])} {rd}, {first}, {rng.choice([1, 7, 8, 16, 24, 31])}"
            )
        if kind == "immediate":
            name = rng.choice(["addi", "xori", "ori", "andi", "slti", "sltiu"])
            return f"{name} {rd}, {first}, {rng.choice([-2048, -1, -17, 1, 15, 255, 2047])}"
        return f"{rng.choice(_MULTIPLYING if kind == 'multiply' else _ON_REGISTERS)} {rd}, {first}, {second}"

    def expression(self):
        """Of two registers, through temporaries, and then mixed into the state."""
        rng = self.rng
        values, lines = [self.source(), self.source(), rng.choice(_MASKS)], []
        first, second, *_ = temporaries = rng.sample(_TEMPORARIES, 4)
        if rng.random() < 0.3:
            bits, join = rng.choice([7, 8, 12, 16]), rng.choice(["or", "xor", "add"])
            lines += [f"slli {first}, {values[0]}, {bits}", f"srli {second}, {values[0]}, {32 - bits}"]
            lines.append(f"{join} {first}, {first}, {second}")
            values.append(first)
        if rng.random() < 0.2:
            lines.append(f"li {second}, {rng.choice(_NUMBERS)}")
            values.append(second)
        for _ in range(rng.randint(1, 4)):
            rd = rng.choice([*temporaries, values[-1] if values[-1] in temporaries else first])
            lines.append(self.operation(rd, values[-1] if lines else values[0], rng.choice(values)))
            values.append(rd)
        target = rng.choice(_STATE)
        return [*lines, f"{rng.choice(['xor', 'add'])} {target}, {target}, {values[-1]}"]

    def access(self):
        register, offset = self.source(), 4 * self.rng.randrange(WORDS)
        if self.rng.random() < 0.3:
            return [f"lw {self.rng.choice(_STATE + _TEMPORARIES)}, {offset}(s10)"]
        return [f"lw s9, {offset}(s10)", f"add s9, s9, {register}", f"sw s9, {offset}(s10)"]

    def interleaved(self):
        """As a scheduler would, but with no regard for what the two share."""
        parts = [self.expression(), self.rng.choice([self.expression, self.access])()]
        lines = []
        while parts := [each for each in parts if each]:
            lines.append(self.rng.choice(parts).pop(0))
        return lines

    def statements(self, count, function, depth=0):
        rng, lines = self.rng, []
        simple = {self.expression: 10, self.interleaved: 6, self.access: 6, self.mask: 1, self.padding: 0.5}
        nested = {self.branch: 2, self.loop: 1, self.call: 1.5, self.table: 0.3, self.lookup: 0.3}
        for _ in range(count):
            weights = simple | (nested if depth < 2 else {})
            kind = rng.choices(list(weights), list(weights.values()))[0]
            lines += kind(function, depth + 1) if kind in nested else kind()
        return lines

    def mask(self):
        return [f"li {self.rng.choice(_MASKS)}, {self.rng.choice(_NUMBERS)}"]

    def padding(self):
        return [self.rng.choice([".balign 4", ".balign 16", "nop", f"{self.label()}:"])]

    def branch(self, function, depth):
        end, name = self.label(), self.rng.choice(["blt", "bgeu", "bltu"])
        # Now and then it is too far for a branch, and the assembler adds a jump.
        far = ["j 1f", ".rept 1100", "lui s9, 0x12345", ".endr", "1:"] if self.rng.random() < 0.05 else []
        condition = f"{name} {self.source()}, {self.source()}, {end}"
        return [condition, *self.statements(self.rng.randint(1, 4), function, depth), *far, f"{end}:"]

    def loop(self, function, depth):
        top, body = self.label(), self.statements(self.rng.randint(1, 4), function, depth)
        start = ["addi sp, sp, -16", "sw s11, 0(sp)", "li s11, 2", *self.mask(), f"{top}:"]
        return [*start, *body, "addi s11, s11, -1", f"bnez s11, {top}", "lw s11, 0(sp)", "addi sp, sp, 16"]

    def call(self, function, _depth):
        if function + 1 == _FUNCTIONS:
            return []
        callee = self.rng.randrange(max(function + 1, _FUNCTIONS - 3), _FUNCTIONS)
        link, name = _link_of(callee), f"f{callee}"
        indirect = ["lui s9, %hi(pointers)", f"lw s9, %lo(pointers + {4 * callee})(s9)", f"jalr {link}, s9"]
        call = self.rng.choice(
            [[f"jal {link}, {name}"], indirect, [f"call {name}"] if link == "ra" else indirect]
        )
        # What the callee left in a temporary may be its result.
        return [*call, f"xor a0, a0, {self.rng.choice(_STATE + _TEMPORARIES)}"]

    def table(self, function, depth):
        table, end, cases = self.label(), self.label(), [self.label() for _ in range(2)]
        lines = [".pushsection .rodata", ".balign 4", f"{table}: .word {', '.join(cases)}", ".popsection"]
        lines += [f"andi s9, {self.source()}, 4", f"la s8, {table}", "add s9, s9, s8", "lw s9, (s9)", "jr s9"]
        for case in cases:
            lines += [f"{case}:", *self.statements(2, function, depth), f"j {end}"]
        return [*lines, f"{end}:"]

    def lookup(self, _function, _depth):
        """From data among the code."""
        data, end = self.label(), self.label()
        lines = [f"la s8, {data}", "lw s9, 4(s8)", "add a1, a1, s9", f"j {end}", ".balign 4"]
        return [*lines, f"{data}: .word 0x00b50533, {self.rng.getrandbits(32)}", f"{end}:"]

    def function(self, number):
        link = _link_of(number)
        lines = [f'.section .text.f{number // 2}, "ax"', f".globl f{number}", f"f{number}:"]
        lines += ["addi sp, sp, -16", f"sw {link}, 0(sp)", *self.statements(14, number)]
        lines += [f"lw {link}, 0(sp)", "addi sp, sp, 16"]
        is_tail = number + 2 < _FUNCTIONS and link == _link_of(number + 2) and self.rng.random() < 0.3
        return [*lines, f"j f{number + 2}" if is_tail else f"jr {link}"]


def _link_of(function):
    return "t0" if function == _FUNCTIONS - 2 else "ra"


def assembly(seed):
    """Two files by name. `mix(words)` keeps the calling convention towards its caller."""
    writer, saved = _Assembly(seed), ["ra", *(f"s{number}" for number in range(12))]
    start = [".text", ".globl mix", "mix:", "addi sp, sp, -64"]
    start += [f"sw {name}, {4 * place}(sp)" for place, name in enumerate(saved)]
    start += ["mv s10, a0", *(f"lw {n}, {4 * p}(s10)" for p, n in enumerate(_STATE + _TEMPORARIES + _MASKS))]
    start += [f"jal {_link_of(number)}, f{number}" for number in range(_FUNCTIONS)]
    start += [f"sw {name}, {4 * place}(s10)" for place, name in enumerate(_STATE)]
    start += [*(f"lw {name}, {4 * place}(sp)" for place, name in enumerate(saved)), "addi sp, sp, 64", "ret"]
    start += [".data", ".balign 64", ".globl pointers", "pointers:"]
    start += [f".word f{number}" for number in range(_FUNCTIONS)]
    files = {"first.S": start, "second.S": []}
    for number in range(_FUNCTIONS):
        files["first.S" if number < 4 else "second.S"] += writer.function(number)
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}


def c_source(seed):
    """One file by name, with the same `mix`."""
    rng, variables = random.Random(seed), [f"v{number}" for number in range(10)]

    def expression(names, depth):
        if depth == 0:
            return rng.choice(names)
        a, b = expression(names, depth - 1), expression(names, rng.randrange(depth))
        bits, number = rng.choice([1, 7, 8, 13, 16, 24]), f"{rng.choice(_NUMBERS) & 0xFFFFFFFF}u"
        forms = [f"({a} {sign} {b})" for sign in "+-^&|^+"] + [f"({a} {sign} {number})" for sign in "&^+*"]
        forms += [f"rotate({a}, {bits})", f"({a} >> {bits})", f"({a} << {bits})", f"(~{a} & {b})"]
        forms += [f"(word)(short){a}", f"(word)((int){a} >> {bits})", f"(word)({a} < {b})"]
        return rng.choice([*forms, f"({a} >> ({b} & 31))"])

    def statement(depth):
        target, value = rng.choice(variables), expression(rng.sample(variables, 2), rng.randint(1, 3))
        kind = rng.choices(["set", "store", "call", "if", "for", "switch"], [10, 3, 2, *[2 - depth] * 3])[0]
        blocks = [" ".join(statement(depth + 1) for _ in range(3)) for _ in range(_BLOCKS.get(kind, 0))]
        if kind == "switch":
            cases = " ".join(f"case {number}: {block} break;" for number, block in enumerate(blocks))
            return f"switch ({value} & 7) {{ {cases} }}"
        return {
            "set": f"{target} += {value};",
            "store": f"words[{rng.randrange(WORDS)}] ^= {value};",
            "call": f"{target} ^= helper{rng.randrange(3)}({value}, {rng.choice(variables)});",
            "if": f"if ({value} & 4) {{ {''.join(blocks)} }}",
            "for": f"for (word i = words[0] & 3; i < 4; i++) {{ {''.join(blocks)} }}",
        }[kind]

    lines = ["typedef unsigned word;", "static word rotate(word x, int n) { return x << n | x >> (32 - n); }"]
    for number in range(3):
        body = expression(["a", "b"], 3)
        lines.append(
            f"__attribute__((noinline)) static word helper{number}(word a, word b) {{ return {body}; }}"
        )
    lines += ["void mix(word *words) {", *(f"word {n} = words[{p}];" for p, n in enumerate(variables))]
    lines += [statement(0) for _ in range(30)]
    lines += [*(f"words[{place}] = {name};" for place, name in enumerate(variables)), "}"]
    return {"mix.c": "\n".join(lines) + "\n"}


_BLOCKS = {"if": 1, "for": 1, "switch": 6}
