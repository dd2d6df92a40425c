"""Reads an uploaded extension. Its SystemVerilog is judged later, by the `lint` step."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

from pydantic import ValidationError

from ibex_dse.catalog.built_in import Catalog
from ibex_dse.catalog.uploads.clashes import clashes_between, own_clashes
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.domain import encodings, interfaces
from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.documents import parse_manifest
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.extension import Extension, Instruction
from ibex_dse.domain.names import resolve
from ibex_dse.domain.parameter import Requirement
from ibex_dse.domain.upload import Offer
from ibex_dse.domain.values import Source, spell
from ibex_dse.formulas.parsing import FormulaError, parse

MANIFEST = "extension.toml"
MODEL = "model.c"

_COMPILED, _INCLUDED = (".sv", ".v"), (".svh", ".vh")
_BUILT_IN_ONLY = {
    "march": "the toolchain does not know your instructions, so they get macros in <ext/NAME.h>",
    "provided_by": "Ibex has none of your instructions",
}
_MOST_INSTRUCTIONS, _MOST_FORMULAS, _MOST_TEXT = 64, 256, 500
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")


def read_extension(catalog: Catalog, name: str, files: Files, sources: Mapping[str, Source]) -> Offer:
    if MANIFEST not in files:
        raise InputError(
            f"an extension needs an {MANIFEST} at its top: try `ibex-dse new extension`", "files"
        )
    try:
        extension = _extension(catalog, name, parse_manifest(files[MANIFEST]), sources)
    except ValidationError as error:
        raise InputError(f"{MANIFEST}: {input_error(error.errors())}", "files") from None
    except ValueError as error:
        raise InputError(f"{MANIFEST}: {error}", "files") from None
    return Offer(summary=_summary(extension, MODEL in files), extension=extension)


def _extension(
    catalog: Catalog, name: str, table: dict[str, Any], sources: Mapping[str, Source]
) -> Extension:
    table = {resolve(key, Extension.model_fields, "key"): value for key, value in table.items()}
    for key, reason in _BUILT_IN_ONLY.items():
        if key in table:
            raise InputError(f"only a built-in extension can have this: {reason}", key)
    given = {"name": name, "sources": _sources(table.get("sources"), sources)}
    defaults: dict[str, Any] = {"title": name, "help": "Uploaded."}
    if table.get("interface") == "cfu":
        defaults["instructions"] = [_any_cfu_function(name)]
    extension = Extension.model_validate({**defaults, **table, **given})
    if problem := next(_problems(catalog, extension), None):
        raise InputError(problem)
    return extension.model_copy(update={"requires": tuple(_requirements(catalog, extension))})


def _any_cfu_function(name: str) -> dict[str, Any]:
    """CFU-Playground's processor hands all of custom-0 to the CFU."""
    return {
        "mnemonic": f"{name.replace('-', '_')}.op",
        "format": "rd, rs1, rs2, funct3, funct7",
        "match": 0x0B,
        "mask": 0x7F,
        "immediates": {"funct3": {"lsb": 12, "bits": 3}, "funct7": {"lsb": 25, "bits": 7}},
        "help": "The CFU's function {funct7, funct3}",
    }


def _sources(listed: object, sources: Mapping[str, Source]) -> tuple[Source, ...]:
    if not (isinstance(listed, list) and all(isinstance(each, str) for each in listed)):
        raise InputError('list the files in compile order, such as ["ext_mine.sv"]', "sources")
    names = [posixpath.normpath(each.replace("\\", "/")) for each in listed]
    for each in names:
        if each not in sources:
            raise InputError(f"{each[:200]} is not among the uploaded files", "sources")
        if not each.endswith(_COMPILED + _INCLUDED):
            raise InputError(f"{each} is not a .sv, .v, .svh or .vh file", "sources")
    if not any(each.endswith(_COMPILED) for each in names):
        raise InputError("name at least one .sv or .v file", "sources")
    return tuple(sources[each] for each in dict.fromkeys(names))


def _problems(catalog: Catalog, extension: Extension) -> Iterator[str]:
    if (extension.seam == "bus") == bool(extension.instructions):
        yield "the instruction and wide seams need `[[instructions]]`, and the bus seam takes none"
    if len(extension.instructions) > _MOST_INSTRUCTIONS:
        yield f"an extension has at most {_MOST_INSTRUCTIONS} instructions"
    if max(len(extension.title), len(extension.help)) > _MOST_TEXT:
        yield f"`title` and `help` hold at most {_MOST_TEXT} characters"
    yield from _unfit_values(extension)
    yield from _unfit_formulas(extension)
    yield from own_clashes(extension)
    # A unit from another project comes with its encodings, so a clash only keeps the two off one core.
    if extension.interface == "native":
        for other in catalog.extensions.values():
            yield from clashes_between(extension, other)


def _unfit_values(extension: Extension) -> Iterator[str]:
    """These reach generated SystemVerilog, C and scripts."""
    values = [value for each in extension.parameters.values() for value in (each.default, *each.choices)]
    values += [*extension.parameters, *extension.constants, *extension.blocks.values()]
    values += [bound for each in extension.parameters.values() for bound in (each.min, each.max)]
    for value in (*values, *extension.constants.values()):
        if isinstance(value, str) and not _WORD.fullmatch(value):
            yield f"{value[:80]!r} must be one word of letters, digits, _ and -, starting with a letter"
        if isinstance(value, int) and not -(2**31) <= value < 2**32:
            yield f"{value} does not fit 32 bits"
    for name, parameter in extension.parameters.items():
        if any(type(choice) is not type(parameter.default) for choice in parameter.choices):
            yield f"parameters.{name}: the choices and the default must be of one type"
        if isinstance(parameter.default, str) and not parameter.choices:
            yield f"parameters.{name}: a default that is a word needs `choices`"
        parameter.accept(f"the default of {name}", parameter.default)
        if name in extension.constants:
            yield f"{name} is both a parameter and a constant"
    for instruction in extension.instructions:
        for name, operand in instruction.immediates.items():
            if name in ("rd", "rs1", "rs2", "state") or name not in instruction.operands:
                yield f"{instruction.mnemonic}: the immediate {name} needs a name of its own in `format`"
            if not 0 <= operand.largest < 1 << operand.bits:
                yield f"{instruction.mnemonic}: the `max` of {name} does not fit its {operand.bits} bits"


def _unfit_formulas(extension: Extension) -> Iterator[str]:
    stating = [each for each in extension.instructions if each.computes]
    for each in stating:
        if extension.seam != "instruction" or not {"rd", "rs1"} <= each.operands.keys():
            yield f"{each.mnemonic}: `computes` is for the instruction seam, and needs rd and rs1 in `format`"
        if len(each.immediates) > 1:
            yield f"{each.mnemonic}: with `computes`, an instruction has at most one immediate"
        if len(each.computes) not in (1, _values_of(each)):
            yield f"{each.mnemonic}: `computes` is one formula, or one for each of {_values_of(each)} values"
    if sum(map(_values_of, stating)) > _MOST_FORMULAS:
        yield f"`computes` covers at most {_MOST_FORMULAS} instructions and values of their immediates"
    for encoding in (each for each in extension.encodings if each.computes is not None):
        try:
            inputs = parse(str(encoding.computes), encoding.constants).inputs
        except FormulaError as error:
            yield f"the formula of {encoding.label}: {error}"
        else:
            if "rs2" in inputs and "rs2" not in encoding.registers:
                yield f"the formula of {encoding.label} reads rs2, which is not in its `format`"


def _values_of(instruction: Instruction) -> int:
    return prod(each.largest + 1 for each in instruction.immediates.values())


def _requirements(catalog: Catalog, extension: Extension) -> Iterator[Requirement]:
    """The manifest's, then those of its seam."""
    known = {**catalog.parameters, **{f"{extension.name}.{n}": p for n, p in extension.parameters.items()}}
    for each in extension.requires:
        name = resolve(each.parameter, known, "parameter", "requires")
        values = tuple(known[name].accept(name, spell(value)) for value in each.values)
        if not values:
            raise InputError(f"give the values that {name} may have", "requires")
        yield Requirement(parameter=name, values=values, reason=each.reason)
    if instruction := next(filter(encodings.overlaps_m, extension.instructions), None):
        reason = f"{instruction.mnemonic} has an encoding of Ibex's own multiplier and divider"
        yield Requirement(parameter="RV32M", values=("none",), reason=reason)
    if instruction := next(filter(encodings.may_overlap_b, extension.instructions), None):
        reason = f"{instruction.mnemonic} lies among the encodings of Ibex's own bit manipulation"
        yield Requirement(parameter="RV32B", values=("none",), reason=reason)
    if extension.registers:
        yield Requirement(parameter="RegFile", values=("ff",), reason="the others have one write port")
    if (highest := max(extension.registers, default=0)) > 15:
        yield Requirement(parameter="RV32E", values=(False,), reason=f"it uses x{highest}")


def _summary(extension: Extension, has_model: bool) -> str:
    unchecked = "checked only through the firmware that uses it"
    if extension.seam == "bus":
        unused = f" ({MODEL} is for instructions)" if has_model else ""
        return f"A device on the bus at {extension.base:#x}, {unchecked}{unused}"
    mnemonics = ", ".join(each.mnemonic for each in extension.instructions)
    verdict = f"tested against its {MODEL}" if has_model else f"with no {MODEL}, so {unchecked}"
    if extension.has_formulas:
        checks = f"{MODEL} and its formulas" if has_model else "formulas"
        verdict = f"checked against its {checks}. Firmware is rewritten to use it"
    joined = interfaces.TITLES.get(extension.interface, f"the {extension.seam} seam")
    return f"An extension on {joined} ({mnemonics}), {verdict}"
