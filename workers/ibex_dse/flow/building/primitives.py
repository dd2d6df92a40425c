"""Does for a package's building blocks what SUPERCOP's build does: gives each its own names and a header."""

import re
from pathlib import Path

from ibex_dse.domain.supercop import primitive_of
from ibex_dse.flow.simulation.gcc import GENERATED

_INPUT = "const unsigned char *"
_ARGUMENTS = {
    "crypto_core": f"unsigned char *, {_INPUT}, {_INPUT}, {_INPUT}",
    "crypto_hashblocks": f"unsigned char *, {_INPUT}, unsigned long long",
}
_SIZE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+CRYPTO_(\w+BYTES)\b(.*)", re.MULTILINE)
_MISSING = re.compile(r"\b(crypto_core|crypto_hashblocks)_([A-Za-z0-9]+)\.h: No such file")


def write_primitive_headers(scratch: Path, sources: list[str]) -> None:
    """`crypto_core_NAME.h` for its callers, and `crypto_core.h` in a folder that only its own sources see."""
    for source in sources:
        if not (primitive := primitive_of(source)):
            continue
        api = (scratch / source).with_name("api.h")
        sizes = _SIZE.findall(api.read_text(errors="replace")) if api.is_file() else []
        function, operation = primitive.function, primitive.operation
        outer = [f"#define {function}_{size} {value}" for size, value in sizes]
        outer += ["#ifndef __ASSEMBLER__", f"int {function}({_ARGUMENTS[operation]});", "#endif"]
        inner = [f'#include "{function}.h"', f"#define {operation} {function}"]
        inner += [f"#define {operation}_{size} {function}_{size}" for size, _ in sizes]
        (scratch / GENERATED / function).mkdir(parents=True, exist_ok=True)
        (scratch / GENERATED / f"{function}.h").write_text("\n".join([*outer, ""]))
        (scratch / GENERATED / function / f"{operation}.h").write_text("\n".join([*inner, ""]))


def primitive_flags(source: str) -> list[str]:
    if not (primitive := primitive_of(source)):
        return []
    flags = [f"-I{GENERATED}/{primitive.function}"]
    for macro in ("CRYPTO_NAMESPACE", "CRYPTO_SHARED_NAMESPACE"):
        flags += [f"-U{macro}", f"-D{macro}(name)={primitive.function}_##name"]
    return flags


def advice(message: str) -> str:
    """For a compiler's error about a building block that the upload lacks."""
    match = _MISSING.search(message)
    return f"\nAdd one implementation from SUPERCOP, as {match[1]}/{match[2]}/ref." if match else ""
