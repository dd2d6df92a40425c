"""Turns the TOML manifests of extensions and algorithm families into values."""

import tomllib
from pathlib import Path
from typing import Any

from ibex_dse.catalog.sources import SourceReader
from ibex_dse.domain.algorithm import Algorithm, Implementation, Operation
from ibex_dse.domain.contract import Maker
from ibex_dse.domain.extension import Extension
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.workload import SIZES

Table = dict[str, Any]


def read_toml(path: Path) -> Table:
    return tomllib.loads(decode_text(path.read_bytes()))


def read_extension(manifest: Path, reader: SourceReader) -> Extension:
    table = read_toml(manifest)
    sources = reader.pin(manifest.parent, table["sources"])
    return Extension.model_validate({"name": manifest.parent.name, **table, "sources": sources})


def read_implementation(manifest: Path, reader: SourceReader) -> tuple[list[str], Implementation]:
    """The algorithms that the implementation serves, and the implementation."""
    table = read_toml(manifest)
    algorithms: list[str] = table.pop("algorithms")
    files = {
        "sources": reader.pin(manifest.parent, table["sources"]),
        "headers": reader.headers(manifest.parent, table["sources"]),
    }
    fields = {"name": manifest.parent.name, "operations": (), **table, **files}
    return algorithms, Implementation.model_validate(fields)


def read_family(manifest: Path, implementations: list[tuple[list[str], Implementation]]) -> list[Algorithm]:
    table = read_toml(manifest)
    algorithms = []
    for entry in table["algorithms"]:
        of_values = {key: entry.pop(key, {}) for key in ("lengths", "parts")}
        operations = _operations(table["operations"], entry["operations"], entry.pop("sizes", {}), of_values)
        own = [each for served, each in implementations if entry["name"] in served]
        own.sort(key=lambda each: (each.rank, each.name))
        fields = {
            "family": manifest.parent.name,
            "operations": operations,
            "implementations": {each.name: _limited_to(each, operations) for each in own},
        }
        algorithms.append(Algorithm.model_validate(entry | fields))
    return algorithms


def _operations(declared: Table, listed: list[str], sizes: Table, of_values: Table) -> dict[str, Operation]:
    """`encrypt=cbc-encrypt` gives the family's `cbc-encrypt` the public name `encrypt`."""
    tables = {item.partition("=")[0]: declared[item.rpartition("=")[2]] for item in listed}
    operations = {}
    for name, table in tables.items():
        made_by = {
            made: _maker(source, tables.get(source) or declared[source])
            for made, source in table.get("made_by", {}).items()
        }
        taken = _sizes_taken(table, sizes) | table.get("sizes", {})
        operations[name] = Operation.model_validate(table | of_values | {"sizes": taken, "made_by": made_by})
    return operations


def _maker(name: str, operation: Table) -> Table:
    return {"operation": name} | {key: operation[key] for key in Maker.model_fields if key in operation}


def _sizes_taken(operation: Table, sizes: Table) -> Table:
    """Those of the algorithm's sizes that the operation's calls have a use for."""
    calls = [*operation.get("before", ()), operation["call"], *operation.get("after", ())]
    arguments = {argument for call in calls for argument in call.get("arguments", ())}
    taken = {size for size in SIZES if size in arguments or size.removesuffix("_bytes") in arguments}
    if "key" in arguments:
        taken.add("tag_bytes")
    own_sizes = operation.get("sizes", {})
    if ("output_bytes" in own_sizes or "message_bytes" in own_sizes) and "output_bytes" not in arguments:
        taken.discard("output_bytes")
    return {size: valid for size, valid in sizes.items() if size in taken}


def _limited_to(implementation: Implementation, operations: dict[str, Operation]) -> Implementation:
    offered = implementation.operations or tuple(operations)
    return implementation.model_copy(update={"operations": tuple(o for o in operations if o in offered)})
