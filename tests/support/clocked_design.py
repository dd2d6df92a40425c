"""A random netlist on the made-up library, with every kind of clocking."""

LOGIC = {
    "NAND2": "AB",
    "BUF": "A",
    "INV": "A",
    "XOR3": "ABC",
    "MUX2": "ABS",
    "OAI21": "ABC",
    "AOI222": "ABCDEF",
}


def design(rng):
    """Random logic around gated flip-flops, a latch register file three gates deep, and two resets."""
    cells, nets = [], []

    def add(kind, output="Y", net=None, **pins):
        nets.append(net or f"n{len(nets)}")
        joined = ", ".join(f".{pin}({wire})" for pin, wire in {**pins, output: nets[-1]}.items())
        cells.append(f"{kind} u{len(cells)} ({joined});")
        return nets[-1]

    def logic(pool, count):
        for kind in rng.choices(list(LOGIC), [1, 1, 1, 5, 2, 1, 1], k=count):
            pool.append(add(kind, **dict(zip(LOGIC[kind], rng.sample(pool, 6), strict=False))))

    def discrete_gate(clock, enable):
        return add("AND2", A=clock, B=add("LATCH", "Q", G=add("INV", A=clock), D=enable))

    flops = [f"q{i}" for i in range(48)]
    words = [f"w{i}" for i in range(8)]
    pool = [*flops, *words, *(f"data[{i}]" for i in range(8)), add("TIEHI")]
    logic(pool, 150)
    pick = lambda: rng.choice(pool[-100:])  # noqa: E731
    awake = add("OR5", A="data[0]", B="data[1]", C="q0", D="1'b0", E="w0")
    core = add("GATE", "GCK", CK=add("BUF", A="clk"), E=awake)
    write = discrete_gate(core, pick())
    written = add("DFFR", "Q", CK=write, D=pick(), RN="rst_n")
    for i, word in enumerate(words):
        gate = add("GATE", "GCK", CK=write, E=pick()) if i % 2 else discrete_gate(write, pick())
        add("LATCH", "Q", word, G=gate, D=written)
    clocks = ["clk", core, write, add("GATE", "GCK", CK="clk", E=pick())]
    for i, flop in enumerate(flops):
        if i < 4:
            add("DFFNR", "Q", flop, CKN="clk", D=pick(), RN="rst_n")
        elif i < 16:
            add("DFFSR", "Q", flop, CK=clocks[i % 4], D=pick(), E=pick(), RN="rst_n", SN="set_n")
        else:
            add("DFFR", "QN" if i % 5 == 0 else "Q", flop, CK=clocks[i % 4], D=pick(), RN="rst_n")
    master = add("LATCH", "Q", G=add("INV", A="clk"), D=pick())
    add("XOR3", A=add("LATCH", "Q", G="clk", D=master), B=master, C="clk")
    return "\n".join(
        [
            f"module top (input clk, rst_n, set_n, input [7:0] data, output [{len(nets) - 1}:0] nets);",
            f"wire {', '.join(nets)};",
            *cells,
            f"assign nets = {{{', '.join(reversed(nets))}}};",
            "endmodule\n",
        ]
    )


def stimulus(rng, cycles):
    return {
        "rst_n": [int(cycle > 1 and rng.random() > 0.002) for cycle in range(cycles)],
        "set_n": [int(cycle < 4 or rng.random() > 0.01) for cycle in range(cycles)],
        "data": [rng.getrandbits(8) for _ in range(cycles)],
    }
