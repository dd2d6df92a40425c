"""A made-up library of six cells, and the parts to write it in other ways."""

GRID = '(grid) { values ("0.05, 0.1", "0.075, 0.125"); }'
POWER = '(scalar) { values ("0.002"); }'


def output(name, function, *sources, edge=False):
    """`function` is the attribute that gives the pin its value."""
    kind = "timing_type : rising_edge;" if edge else ""
    tables = " ".join(
        f"{each} {GRID}" for each in ("cell_rise", "cell_fall", "rise_transition", "fall_transition")
    )
    arcs = "".join(
        f'timing () {{ related_pin : "{source}"; {kind} {tables} }}\n'
        f'internal_power () {{ related_pin : "{source}"; power {POWER} }}\n'
        for source in sources
    )
    return f"pin ({name}) {{ direction : output; {function}\n{arcs}}}\n"


def cell(name, area, inputs, body, load=0.002):
    marks = {"CK": "clock : true;"}
    if "clock_gating" in body:
        marks = {"CK": "clock : true; clock_gate_clock_pin : true;", "EN": "clock_gate_enable_pin : true;"}
        marks["TE"] = "clock_gate_test_pin : true;"
    pins = "".join(
        f"pin ({pin}) {{ direction : input; capacitance : {load}; {marks.get(pin, '')} }}\n"
        for pin in inputs.split()
    )
    return f"cell ({name}) {{ area : {area};\n{pins}{body}}}\n"


def gate(name, area, function, load=0.002):
    inputs = [pin for pin in "AB" if pin in function]
    return cell(name, area, " ".join(inputs), output("Y", f'function : "{function}";', *inputs), load)


def table(inputs, nodes, rows):
    pins = "".join(
        f'pin ({node}) {{ direction : internal; internal_node : "{node}"; }}\n' for node in nodes.split()
    )
    return f'statetable ("{inputs}", "{nodes}") {{ table : "{rows}"; }}\n{pins}'


def flop(
    state='ff (S, SN) { clocked_on : "CK"; next_state : "D"; clear : "!RN"; }',
    q='function : "S";',
    name="flop",
    area=12,
):
    return cell(name, area, "CK D RN", state + output("Q", q, "CK", edge=True))


def latch(state='latch (S, SN) { enable : "G"; data_in : "D"; }', q='function : "S";'):
    return cell("latch", 12, "G D", state + output("Q", q, "G", edge=True))


def clock_gate(state, q='state_function : "CK & S";', inputs="CK EN", kind="latch_posedge"):
    pin = output("Q", f"clock_gate_out_pin : true; {q}", "CK")
    return cell("gater", 14, inputs, f'clock_gating_integrated_cell : "{kind}";\n{state}{pin}')


LOGIC = gate("inv", 2, "!A") + gate("buf", 3, "A") + gate("nand2_1", 3, "!(A&B)") + gate("and2", 4, "A&B")
STORAGE = flop() + latch()


def library(cells=LOGIC + STORAGE, conditions="nom_voltage : 1.0;"):
    return f"""library (made_up) {{
delay_model : table_lookup; time_unit : "1ns"; capacitive_load_unit (1, pf);
{conditions}
lu_table_template (grid) {{ variable_1 : input_net_transition; variable_2 : total_output_net_capacitance;
  index_1 ("0.01, 0.5"); index_2 ("0.001, 0.05"); }}
{cells}}}
"""


def lef(**areas):
    return "".join(f"MACRO {name}\n  SIZE {area} BY 1 ;\nEND {name}\n" for name, area in areas.items())
