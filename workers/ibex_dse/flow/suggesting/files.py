"""The files of an ordinary extension, for chosen instructions."""

import re
from collections.abc import Iterator, Sequence

import tomli_w

from ibex_dse.flow.suggesting import verilog
from ibex_dse.flow.suggesting.naming import VARIANT, VARIANT_LSB, NewInstruction

_SOURCE = f"{verilog.MODULE}.sv"
_C_FUNCTIONS = {
    "mulh": "(int64_t)(int32_t)a * (int32_t)b >> 32",
    "mulhsu": "(int64_t)(int32_t)a * (int64_t)b >> 32",
    "mulhu": "(uint64_t)a * b >> 32",
    "sll": "a << (b & 31)",
    "srl": "a >> (b & 31)",
    "sra": "(int32_t)a >> (b & 31)",
    "rotl": "a << (b & 31) | a >> (-b & 31)",
    "rotr": "a >> (b & 31) | a << (-b & 31)",
    "slt": "(int32_t)a < (int32_t)b",
    "sltu": "a < b",
}


def extension_files(instructions: Sequence[NewInstruction]) -> dict[str, str]:
    return {
        "extension.toml": _manifest(instructions),
        _SOURCE: verilog.module(instructions),
        "model.c": "\n".join(_model(instructions)),
    }


def _manifest(instructions: Sequence[NewInstruction]) -> str:
    names = ", ".join(each.mnemonic for each in instructions)
    head = tomli_w.dumps({"help": f"Suggested: {names}", "module": verilog.MODULE})
    return "\n".join([f'{head}sources = ["{_SOURCE}"]\n', *map(_entry, instructions)])


def _entry(instruction: NewInstruction) -> str:
    """Not all by the library, which writes no hexadecimal."""
    lines = [
        "[[instructions]]",
        f'mnemonic = "{instruction.mnemonic}"',
        f'format = "{instruction.format}"',
        f"match = {instruction.match:#010x}",
        f"mask = {instruction.mask:#010x}",
    ]
    if bits := instruction.variant_bits:
        field = f"lsb = {VARIANT_LSB}, bits = {bits}, max = {len(instruction.variants) - 1}"
        lines.append(f"immediates = {{ {VARIANT} = {{ {field} }} }}")
    formulas = instruction.formulas
    return "\n".join([*lines, tomli_w.dumps({"computes": formulas if bits else formulas[0]}, indent=2)])


def _model(instructions: Sequence[NewInstruction]) -> Iterator[str]:
    yield "#include <stdint.h>\n"
    called = {
        name for each in instructions for text in each.formulas for name in re.findall(r"(\w+)\(", text)
    }
    for name in sorted(called):
        yield f"static uint32_t {name}(uint32_t a, uint32_t b) {{ return {_C_FUNCTIONS[name]}; }}\n"
    for each in instructions:
        parameters = ", ".join(f"uint32_t {name}" for name in each.sources)
        yield f"uint32_t {each.mnemonic.replace('.', '_')}({parameters}) {{"
        if each.variant_bits:
            yield from _switch(each.formulas)
        else:
            yield from (f"  {statement}" for statement in _statements(each.formulas[0]))
        yield "}\n"


def _switch(formulas: Sequence[str]) -> Iterator[str]:
    yield f"  switch ({VARIANT}) {{"
    for number, formula in enumerate(formulas):
        label = "default" if number == len(formulas) - 1 else f"case {number}"
        statements = _statements(formula)
        body = statements[0] if len(statements) == 1 else f"{{ {' '.join(statements)} }}"
        yield f"    {label}: {body}"
    yield "  }"


def _statements(formula: str) -> list[str]:
    *definitions, result = formula.split("; ")
    return [*(f"uint32_t {each};" for each in definitions), f"return {result};"]
