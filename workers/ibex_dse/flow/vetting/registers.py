"""Asks Yosys which variables of an extension become flip-flops."""

import re
from collections.abc import Iterator
from pathlib import Path

from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.flow.vetting import socket
from ibex_dse.flow.vetting.messages import as_the_user_names

_STORAGE = "t:$*dff* t:$memwr*"
LIST_REGISTERS = (
    # Optimising gives a flip-flop the name of any wire that it drives, so this comes straight after reading.
    f"tee -q -o declared.il dump {_STORAGE} t:$*dff* %co1:+[Q] m:*",
    # Loop counters and other temporaries get flip-flops too, but nothing reads those.
    *("design -push-copy", "opt_clean", f"tee -q -o read.il dump {_STORAGE}", "design -pop"),
)
"""Yosys's commands, which leave the design as it was."""

_CELL = re.compile(r"^ *cell \S+ (\S+)\n(.*?)^ *end$", re.MULTILINE | re.DOTALL)
_OUTPUT = re.compile(r"connect \\Q (.*)")
_MEMORY = re.compile(r'parameter \\MEMID "\\(\\.*)"')
_VARIABLE = re.compile(r"((?:^ *attribute .*\n)*) *(?:wire|memory) (.*?)(\\\S+)$", re.MULTILINE)
_PLACE = re.compile(r'attribute \\src "([^|:]+:\d+)')
_PATH = re.compile(r'attribute \\hdlname "(.*)"')


def read_registers(folder: Path, extension: str) -> list[UnitRegister]:
    """`folder` is where Yosys ran `LIST_REGISTERS`, on the extension in its socket."""
    declared = (folder / "declared.il").read_text()
    read = {name for name, _ in _CELL.findall((folder / "read.il").read_text())}
    stored = {each for name, body in _CELL.findall(declared) if name in read for each in _written(body)}
    registers = []
    for attributes, shape, name in _VARIABLE.findall(declared):
        path, place = _PATH.search(attributes), _PLACE.search(attributes)
        instance, *below = path[1].replace("\\\\", "\\").split() if path else [""]
        if name in stored and instance == socket.INSTANCE:
            registers.append(
                UnitRegister(
                    extension=extension,
                    path=tuple(part for part in below if not re.fullmatch(r"\$\d+", part)),
                    bits=_number("width", shape) * _number("size", shape),
                    place=as_the_user_names(place[1]) if place else extension,
                )
            )
    return registers


def _written(cell: str) -> Iterator[str]:
    yield from (name.replace("\\\\", "\\") for name in _MEMORY.findall(cell))
    for signal in _OUTPUT.findall(cell):
        yield from (word for word in signal.split() if word.startswith("\\"))


def _number(word: str, shape: str) -> int:
    found = re.search(rf"\b{word} (\d+)", shape)
    return int(found[1]) if found else 1
