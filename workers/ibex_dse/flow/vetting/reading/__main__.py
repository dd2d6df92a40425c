"""Reads the job in the working folder, and writes the answer beside it."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pyslang.syntax import SyntaxTree

from ibex_dse.flow.vetting.reading.delayed_logic import DelayedLogic
from ibex_dse.flow.vetting.reading.elaborating import Elaborated, path_of
from ibex_dse.flow.vetting.reading.initial_values import InitialValues
from ibex_dse.flow.vetting.reading.job import ANSWER, JOB, Answer, Job
from ibex_dse.flow.vetting.reading.names import ELEMENTS, Names, element_name
from ibex_dse.flow.vetting.reading.parsing import parse_upload
from ibex_dse.flow.vetting.reading.refused import Refusals
from ibex_dse.flow.vetting.reading.simulation_only import without_simulation_only
from ibex_dse.flow.vetting.reading.spellings import as_both_tools_read
from ibex_dse.flow.vetting.reading.syntax import (
    Node,
    Writer,
    errors,
    first_of,
    members,
    new_sources,
    nothing,
    parse_text,
    place_of,
)
from ibex_dse.flow.vetting.reading.unset import Unset
from ibex_dse.flow.vetting.reading.used import unused


def read(job: Job) -> Answer:
    """Three passes, each of which writes the text that the next one parses."""
    tree, faults = parse_upload(job)
    if faults:
        return Answer(errors=faults)
    if job.module not in (element_name(each) for each in members(tree) if each.kind in ELEMENTS):
        return Answer(errors=[f"extension.toml: no file in `sources` declares the module {job.module}"])
    sources = new_sources()
    surroundings = [SyntaxTree.fromBuffer(sources.readSource(file), sources) for file in job.surroundings]

    # Names of its own, and nothing that only some tools obey.
    names = Names(tree, job.prefix, surroundings)
    writer = Writer(tree.sourceManager, names.spell)
    writer.write(names.arranged(), first_of(without_simulation_only, as_both_tools_read, names.edit))
    answer = Answer(names=names.users_names())

    # Only the branches that its parameters choose, with its tables written out.
    tree = SyntaxTree.fromBuffer(sources.assignText("read.sv", writer.text()), sources)
    design = Elaborated([tree, *surroundings], job.top)
    initial = InitialValues(design, Path(job.folder))
    answer.refusals = [*design.open_inputs(), *sorted(design.misspelt()), *initial.refusals]
    answer.preset, answer.counters = initial.preset, sorted(map(path_of, design.counters))
    unset = Unset(design)
    answer.warnings = unset.warnings
    writer = Writer(sources)
    writer.write([tree.root], first_of(design.edit, initial.edit, unset.edit, DelayedLogic(design).edit))

    # Only what is still used, which is all that is judged.
    tree = parse_text(writer.text())
    left_out, refusals = unused(tree.root, job.prefix + job.module), Refusals(tree.sourceManager)
    every_place, writer = writer.places, Writer(tree.sourceManager)
    writer.write(
        [tree.root], first_of(lambda node: nothing(node) if node in left_out else None, refusals.edit)
    )
    answer.text = writer.text()
    answer.refusals += refusals.found
    gone = every_place - writer.places
    found = [*design.errors, *errors(tree.sourceManager, tree.diagnostics)]
    answer.errors = [f"{place}: {message}" for place, message in found if place not in gone]
    answer.errors += _declared_twice(tree, left_out)
    return answer


def _declared_twice(tree: SyntaxTree, left_out: set[Node]) -> Iterator[str]:
    places: dict[str, str] = {}
    for element in members(tree):
        if element.kind in ELEMENTS and element not in left_out:
            name, place = element_name(element), place_of(tree.sourceManager, element)
            if name in places:
                yield f"{place}: {name} is also declared at {places[name]}, and differently"
            places[name] = place


if __name__ == "__main__":
    Path(ANSWER).write_text(json.dumps(asdict(read(Job(**json.loads(Path(JOB).read_bytes()))))))
