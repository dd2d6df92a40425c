"""Reads and writes study files: TOML or JSON, in whatever encoding an editor saved them."""

import json
import re
import tomllib
from typing import Any

import tomli_w
from pydantic import ValidationError

from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.documents import STUDY, require_within
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study import Study
from ibex_dse.domain.text import decode_text


def parse_study(content: bytes | str, default_name: str | None = None) -> Study:
    text = decode_text(content if isinstance(content, bytes) else content.encode(errors="replace"))
    data = _parse(text.rstrip("\x1a\x00"))
    if not data:
        raise InputError("the study file is empty: it needs a [[sweep]] with an algorithm")
    if default_name and not any(key.lower() == "name" for key in data):
        data["name"] = default_name
    return validate_study(data)


def validate_study(data: object) -> Study:
    try:
        return Study.model_validate(data)
    except ValidationError as error:
        raise input_error(error.errors()) from None


def dump_study(study: Study) -> str:
    """TOML that `parse_study` reads back, without the axes that have always had their default."""
    head = {"name": study.name} | study.model_dump(include={"notes", "paper"}, exclude_defaults=True)
    tables = [(f"[{name}]", table) for name, table in study.tables_to_store().items()]
    tables += [("[[sweep]]", sweep) for sweep in study.sweeps_to_store()]
    return "\n".join([tomli_w.dumps(head), *("\n".join([name, *_lines(each), ""]) for name, each in tables)])


def _lines(table: dict[str, Any]) -> list[str]:
    """A scenario's calls get a line each."""
    lines = _pairs({key: value for key, value in table.items() if key != "calls"})
    if "calls" in table:
        lines += ["calls = [", *(f"  {_inline(call)}," for call in table["calls"]), "]"]
    return lines


def _parse(text: str) -> dict[str, Any]:
    require_within(STUDY, text)
    is_json = text.lstrip().startswith("{")
    try:
        data: dict[str, Any] = json.loads(text, object_pairs_hook=_once) if is_json else tomllib.loads(text)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        hint = ". Replace its curly quotes with straight ones" if re.search("[\u201c\u201d]", text) else ""
        raise InputError(
            f"the study file is not valid {'JSON' if is_json else 'TOML'}: {str(error)[:500]}{hint}"
        ) from None
    return data


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InputError(f"{key[:80]} is given twice")
        data[key] = value
    return data


def _pairs(table: dict[str, Any]) -> list[str]:
    """A list of one plain value is written as that value."""
    pairs = []
    for key, value in table.items():
        lone = isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list | dict)
        name = key if key.isidentifier() and key.isascii() else _inline(key)
        pairs.append(f"{name} = {_inline(value[0] if lone else value)}")
    return pairs


def _inline(value: Any) -> str:
    """An axis on one line, where a TOML library would spread each item over its own."""
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }" if value else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")
