"""`ibex-dse catalog`: every name that a study may use."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from ibex_dse.catalog.catalog import Catalog, load_catalog
from ibex_dse.domain.algorithm import Algorithm, Operation
from ibex_dse.domain.names import resolve
from ibex_dse.domain.parameter import Parameter
from ibex_dse.domain.values import spell
from ibex_dse.planning.cores import settable
from ibex_dse.settings import Settings


def catalog(
    algorithm: Annotated[str | None, typer.Argument(help="Describe this algorithm alone.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    names = load_catalog(Settings())
    chosen = names.algorithms[resolve(algorithm, names.algorithms, "algorithm")] if algorithm else None
    if as_json:
        print((chosen or names).model_dump_json(indent=2))
        return
    console = Console(markup=False, highlight=False)
    for table in _describe(chosen) if chosen else _overview(names):
        if table.row_count:
            console.print(table, "")


def _overview(names: Catalog) -> list[Table]:
    algorithms = (
        (a.name, ", ".join(a.operations), ", ".join(a.implementations)) for a in names.algorithms.values()
    )
    workloads = ((n, str(w.ad_bytes), str(w.message_bytes), w.help) for n, w in names.workloads.items())
    technologies = ((n, "yes" if t.installed else "no", t.help) for n, t in names.technologies.items())
    return [
        _table(["Core", ""], ((name, preset.help) for name, preset in names.presets.items())),
        _table(["Extension", ""], ((name, extension.help) for name, extension in names.extensions.items())),
        _parameters("Parameter (--set)", settable(names)),
        _table(["Algorithm", "Operations", "Implementations (details: catalog ALGORITHM)"], algorithms),
        _table(["Workload", "AD bytes", "Message bytes", ""], workloads),
        _table(["Technology", "Installed", ""], technologies),
        _table(["Metric", "Unit", ""], ((m.name, m.unit, m.method) for m in names.metrics.values())),
    ]


def _describe(algorithm: Algorithm) -> list[Table]:
    operations = ((name, "\n".join(_values(each)), each.help) for name, each in algorithm.operations.items())
    implementations = algorithm.implementations.values()
    options = {f"{name} ({i.name})": option for i in implementations for name, option in i.options.items()}
    return [
        _table(["Algorithm", ""], [(algorithm.name, algorithm.help)]),
        _table(["Operation", "Sizes", ""], operations),
        _table(
            ["Implementation", "Needs", "Tuning", ""],
            ((each.name, " ".join(each.extensions), each.tuning, each.help) for each in implementations),
        ),
        _parameters("Option (--option)", options),
    ]


def _values(operation: Operation) -> Iterator[str]:
    yield from (f"{size}: {valid.valid_values()}" for size, valid in operation.sizes.items())
    for direction, names in (("in", operation.inputs), ("out", operation.outputs)):
        fixed = (name for name in names if name in operation.lengths)
        yield from (f"{direction} {name}: {operation.lengths[name]} bytes" for name in fixed)


def _parameters(title: str, parameters: Mapping[str, Parameter]) -> Table:
    rows = (
        (name, spell(each.default), f"{each.help} ({each.valid_values()})")
        for name, each in parameters.items()
    )
    return _table([title, "Default", ""], rows)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(headers[0], style="cyan", no_wrap=True)
    for header in headers[1:]:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table
