"""Generates `<ext/NAME.h>` from an extension's manifest: C intrinsics, and macros for a stock assembler."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ibex_dse.domain.extension import REGISTERS, ExtensionUse, Instruction
from ibex_dse.flow.simulation.registers import REGISTER_NAMES


def write_headers(extensions: Iterable[ExtensionUse], folder: Path) -> None:
    (folder / "ext").mkdir(parents=True, exist_ok=True)
    for extension in extensions:
        (folder / "ext" / f"{extension.name}.h").write_text(header(extension))


def header(extension: ExtensionUse) -> str:
    prefix = _identifier(extension.name).upper()
    # The toolchain knows the instructions of an extension that has a name in -march.
    assembly = [] if extension.march else list(_assembler_macros(extension.instructions))
    lines = [
        f"// Generated from the manifest of {extension.name}.",
        f"#ifndef DSE_EXT_{prefix}_H",
        f"#define DSE_EXT_{prefix}_H",
        *(f"#define {prefix}_{name} {value}" for name, value in _constants(extension)),
        "#ifdef __ASSEMBLER__",
        *assembly,
        "#else",
        "#include <stdint.h>",
        *(["__asm__(", *(json.dumps(f"{line}\n") for line in assembly), ");"] if assembly else []),
        *(_intrinsic(extension, instruction) for instruction in extension.instructions),
        "#endif",
        "#endif",
    ]
    return "\n".join(lines) + "\n"


def _identifier(name: str) -> str:
    return re.sub(r"\W", "_", name)


def _constants(extension: ExtensionUse) -> Iterator[tuple[str, str]]:
    if extension.size:
        yield "BASE", f"{extension.base:#x}"
        yield "SIZE", f"{extension.size:#x}"
    for name, value in extension.parameters.items():
        yield name.upper(), json.dumps(value) if isinstance(value, str) else f"{value:d}"


def _assembler_macros(instructions: Iterable[Instruction]) -> Iterator[str]:
    """Each macro builds the whole word, so operands may lie anywhere in it."""
    for number, name in enumerate(REGISTER_NAMES):
        yield f".set .Ldse_{name}, {number}; .set .Ldse_x{number}, {number}"
    yield ".set .Ldse_fp, 8"
    for instruction in instructions:
        # Link-time optimisation joins the sources, each with its copy of this.
        yield f".ifndef .Ldse_has_{instruction.mnemonic}"
        yield f".set .Ldse_has_{instruction.mnemonic}, 1"
        yield f".macro {instruction.mnemonic} " + ", ".join(f"{name}:req" for name in instruction.operands)
        terms = [f"{instruction.match:#010x}"]
        for name, operand in instruction.operands.items():
            if name in REGISTERS:
                yield f".ifndef .Ldse_\\{name}"
                yield f'.error "{instruction.mnemonic}: {name} must be a register"'
                terms.append(f"(.Ldse_\\{name} << {operand.lsb})")
            else:
                yield f".if (\\{name}) < 0 || (\\{name}) > {operand.largest}"
                yield f'.error "{instruction.mnemonic}: {name} must be 0 to {operand.largest}"'
                terms.append(f"((\\{name}) << {operand.lsb})")
            yield ".endif"
        yield ".insn 4, " + " | ".join(terms)
        yield ".endm"
        yield ".endif"


def _intrinsic(extension: ExtensionUse, instruction: Instruction) -> str:
    """A macro, because an immediate must stay a constant even at -O0.

    A wide instruction takes first an array with one word for each of its registers.
    """
    operands = list(instruction.operands)
    given = [name for name in operands if name != "rd"]
    wide = list(enumerate(extension.registers))
    parameters = ["state", *given] if wide else given

    # With fixed registers, an operand that calls a function must be evaluated before they are filled.
    body = [f"uint32_t dse_{name}_ = ({name});" for name in given if name in REGISTERS]
    outputs = [f'"+r"(dse_x{number}_)' for _, number in wide]
    if wide:
        body.append("uint32_t *dse_state_ = (state);")
        body += [f'register uint32_t dse_x{n}_ __asm__("x{n}") = dse_state_[{index}];' for index, n in wide]
    if "rd" in operands:
        body.append("uint32_t dse_rd_;")
        outputs.append('[rd] "=r"(dse_rd_)')
    inputs = [f'[dse_{n}] "r"(dse_{n}_)' if n in REGISTERS else f'[dse_{n}] "i"({n})' for n in given]
    text = ", ".join("%[rd]" if name == "rd" else f"%[dse_{name}]" for name in operands)
    # A custom unit may have state, so the compiler must not merge, drop or reorder its instructions.
    keyword = "__asm__" if extension.march else "__asm__ __volatile__"
    body.append(f'{keyword}("{instruction.mnemonic} {text}" : {", ".join(outputs)} : {", ".join(inputs)});')
    body += [f"dse_state_[{index}] = dse_x{number}_;" for index, number in wide]
    body.append("dse_rd_;" if "rd" in operands else "(void)0;")
    definition = f"#define {_identifier(instruction.mnemonic)}({', '.join(parameters)}) __extension__({{"
    return " \\\n  ".join([definition, *body, "})"])
