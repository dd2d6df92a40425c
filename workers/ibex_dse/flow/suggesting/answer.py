"""From a firmware's objects and its counts to proposals."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

from ibex_dse.flow.rewriting.program import Program
from ibex_dse.flow.rewriting.rules import rules_of
from ibex_dse.flow.suggesting.choice import LEAST_GAIN, Chooser, Trial, variant_for
from ibex_dse.flow.suggesting.files import extension_files
from ibex_dse.flow.suggesting.graphs import graph_of
from ibex_dse.flow.suggesting.job import Job
from ibex_dse.flow.suggesting.naming import NewInstruction, free_encodings, named
from ibex_dse.flow.suggesting.profile import Profile, read_profile
from ibex_dse.formulas.parsing import parse
from ibex_dse.formulas.terms import Wiring

_MOST_SITES = 400
_LEAST_SHARE_NAMED = 0.1


def answer(job: Job) -> dict[str, Any]:
    program = Program({name: Path(path).read_bytes() for name, path in job.objects.items()}, job.encodings)
    profile = read_profile(program, job)
    chooser = Chooser(profile, job.has_multiplier)
    room = len(free_encodings(job.encodings))
    sets = chooser.sets(min(job.instructions, room))
    standard = {
        name: chooser.saved_with(rules_of(each for each in job.standard if each.extension == name))
        for name in dict.fromkeys(each.extension for each in job.standard)
    }
    found = len(sets[-1].instructions) if sets else 0
    why = None if found == job.instructions else _why_no_more(profile, chooser, sets, is_full=found == room)
    return {
        "cycles": profile.cycles,
        "cycles_spent_on": profile.spent_on,
        "proposals": [_proposal(each, job) for each in sets],
        "why_no_more": why,
        "standard": [
            name for name, saved in standard.items() if saved >= max(LEAST_GAIN * profile.cycles, 1)
        ],
    }


def _proposal(trial: Trial, job: Job) -> dict[str, Any]:
    instructions = named(trial.instructions, job.encodings)
    files = extension_files(instructions)
    content = hashlib.sha256("".join(files.values()).encode()).hexdigest()
    return {
        "name": f"suggested{len(instructions)}-{content[:4]}",
        "files": files,
        "instructions": [_instruction(each, trial) for each in instructions],
    }


def _instruction(instruction: NewInstruction, trial: Trial) -> dict[str, Any]:
    runs: Counter[Wiring] = Counter()
    sites, variants = [], variant_for(trial.instructions)
    for block, cover in trial.covers.items():
        for pattern, _, saved in cover.replacements.values():
            if variants[pattern.term] in instruction.variants:
                runs[variants[pattern.term]] += block.times
                sites.append((block.times * saved, [block.addresses[each] for each in sorted(pattern.cone)]))
    return {
        "mnemonic": instruction.mnemonic,
        "format": instruction.format,
        "variants": [
            {"formula": formula, "graph": graph_of(parse(formula)), "runs": runs[term]}
            for term, formula in zip(instruction.variants, instruction.formulas, strict=True)
        ],
        "sites": sorted(sites, reverse=True)[:_MOST_SITES],
    }


def _why_no_more(profile: Profile, chooser: Chooser, sets: list[Trial], *, is_full: bool) -> str:
    if is_full:
        return "The core's extensions leave no further encoding free on custom-2 and custom-3."
    further, saved = (" further", sets[-1].saved) if sets else ("", 0)
    left = Counter(profile.spent_on)
    left["plain arithmetic"] -= saved
    total = max((+left).total(), 1)
    shares = [
        f"{cycles / total:.0%} {'are' if place else 'of cycles are'} {kind}"
        for place, (kind, cycles) in enumerate(left.most_common())
        if place == 0 or cycles >= _LEAST_SHARE_NAMED * total
    ]
    spent = ", ".join(shares) + (", once the last set has done its part" if sets else "")
    if chooser.runner_up and chooser.runner_up[0] > 0:
        cycles, area = chooser.runner_up
        best = f"The fastest would save about {cycles / total:.1%} of them, for {area / 1000:.1f} kGE or so."
    else:
        best = f"No{further} sequence with two registers in and one out can be shortened."
    return f"No{further} instruction is worth having: {spent}. {best}"
