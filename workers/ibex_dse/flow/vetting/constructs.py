"""The SystemVerilog that an upload may not hold: whatever reaches outside it, or only one tool obeys."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ibex_dse.flow.vetting.preprocessing import Token

_SYSTEM_FUNCTIONS = (
    "$ $bits $clog2 $countones $dimensions $error $fatal $high $increment $left $low $onehot $onehot0 $right "
    "$signed $size $unsigned"
)
_DIRECTIVES = "`default_nettype `resetall `timescale `undefineall"
_ALLOWED = {*_SYSTEM_FUNCTIONS.split(), *_DIRECTIVES.split()}

_OUTSIDE, _NO_GATES = "it reaches outside the module", "synthesis ignores it"
_REFUSED = {
    **dict.fromkeys(("bind", "defparam", "force", "release", "alias", "inout"), _OUTSIDE),
    **dict.fromkeys(("final", "class", "program", "specify", "full_case", "parallel_case"), _NO_GATES),
    "initial": f"{_NO_GATES}; use the reset, or a localparam for a table",
    "blackbox": "its logic would have no area",
    "config": "it changes how the core is built",
    "\\": "write plain identifiers",
    **dict.fromkeys(('"', '"""', "/*", "//"), "a string or a macro's comment must end on its line"),
}
_STYLE_COMMENT = re.compile(
    r"/\*verilator (split_var|lint_(save|restore)|lint_o(n|ff) "
    r"(UNUSED\w*|WIDTH\w*|DECLFILENAME|UNOPTFLAT|CASE\w+|VARHIDDEN|PINCONNECTEMPTY|LITENDIAN|ASCRANGE))\s*\*/"
)
_PRAGMA = re.compile(
    r"\b(pragma|synopsys|synthesis|rtl_synthesis|xilinx|cadence|ambit)\s+"
    r"(translate_off|synthesis_off|off|full_case|parallel_case)\b"
)
_DECLARATIONS = {"module", "macromodule", "package", "interface", "primitive", "checker"}
_OUR_PREFIXES = ("ibex_", "prim_", "dse_")


def refused_constructs(tokens: Sequence[Token]) -> Iterator[str]:
    """`tokens` are those of the preprocessed text, so no macro or include can hide anything."""
    for (text, place), following in pairwise([*tokens, Token("", "")]):
        if text in ("import", "export") and following.text.startswith('"'):
            yield f"{place}: DPI is refused: it runs code in the simulator, which could forge counters"
        elif re.fullmatch(r"\$c\d*|`systemc_\w+", text):
            yield f"{place}: {text} is refused: it runs code in the simulator, which could forge counters"
        elif text.startswith("$") and text not in _ALLOWED:
            advice = "put code for simulation inside `ifndef SYNTHESIS"
            yield f"{place}: {text} is refused: an extension holds only what becomes gates; {advice}"
        elif text in _REFUSED:
            yield f"{place}: {text} is refused: {_REFUSED[text]}"
        elif text.startswith(("`", "/*")) and text not in _ALLOWED and not _STYLE_COMMENT.fullmatch(text):
            yield f"{place}: {text} is refused: simulation and synthesis would not treat it alike"


def refused_pragmas(name: str, raw: str) -> Iterator[str]:
    """These are comments, which Yosys obeys before it preprocesses."""
    for found in _PRAGMA.finditer(raw):
        line = raw.count("\n", 0, found.start()) + 1
        advice = "only synthesis obeys it; use `ifndef SYNTHESIS, which holds for both"
        yield f"{name}:{line}: {found[1]} {found[2]} is refused: {advice}"


def declared(tokens: Iterable[Token]) -> Iterator[Token]:
    """The names of modules, packages and their like."""
    named = (token for token in tokens if token.text not in ("automatic", "static"))
    return (name for keyword, name in pairwise(named) if keyword.text in _DECLARATIONS)


def taken_names(own: Iterable[Token], elsewhere: Iterable[Token]) -> Iterator[str]:
    taken = {token.text for token in elsewhere}
    for name, place in own:
        if name.startswith(_OUR_PREFIXES):
            yield f"{place}: rename {name}: names that start with {', '.join(_OUR_PREFIXES)} are the core's"
        elif name in taken:
            yield f"{place}: rename {name}: another module or package of this core has that name"
        taken.add(name)
