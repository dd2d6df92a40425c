"""Runs the timing check of one point."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from ibex_dse.domain.timing_check import CycleRange, TimingEvidence, Verdict, secret_words
from ibex_dse.domain.values import Scalar
from ibex_dse.flow.simulation.bench import Bench, Called
from ibex_dse.flow.simulation.harness import DUMMY_SEED
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.reference import Case
from ibex_dse.flow.step import Context
from ibex_dse.flow.timing_check.cases import dummy_seed, forgeries, further_cases
from ibex_dse.flow.timing_check.findings import SourceLines
from ibex_dse.flow.timing_check.judging import judge
from ibex_dse.flow.timing_check.taint import SOURCES, Followed, follow, secrets_in, source_of

MAX_FINDINGS = 200
_MARKS_SECRET = "slt zero,"
# A program may loop for ever on an input that it was not written for.
_PATIENCE_FACTOR, _PATIENCE_CYCLES = 4, 2_000_000

Accept = Callable[[Context, Case, Called], None]
"""Fails the step, with the inputs in its log, for a call that went wrong."""


def check_timing(bench: Bench, own: Case, run: Run, accept: Accept) -> TimingEvidence:
    """`run` is the measured run of the point's own case."""
    spec = bench.spec
    names = [name for name in spec.contract.secrets or () if getattr(own.inputs, name)]
    lack = "the program has no input" if spec.procedure.program else "the call has no secret input"
    no_secret = _no_verdict(f"{lack}, and marks no memory with dse_secret", inputs=1)
    if not names and not any(text.startswith(_MARKS_SECRET) for text in bench.listing.values()):
        return no_secret
    # A dummy divides whatever two registers hold, so even with one seed its time follows the data.
    quiet = _with_setting(bench, "DummyInstructions", False)
    cases = [own, *(further_cases(bench, own, names) if names else ())]
    if spec.procedure.program:
        runs = _run_program(quiet, cases, run, names)
    else:
        runs = follow(quiet, cases, names)
        for each in runs:
            _insist(bench, each.case, each.called, accept)
    forged = _run_forgeries(quiet, runs, names, accept) if spec.contract.checks else {}
    runs += [each for each in forged.values() if each.refused]
    bench.context.log(
        "Timing check, cycles of each input: " + " ".join(str(each.called.run.cycles) for each in runs)
    )
    if not names and not runs[0].marked:
        return no_secret
    rest = {
        "dummy_cycles": _vary_dummies(bench, own, run, accept),
        "forgeries_accepted": tuple(how for how, each in forged.items() if not each.refused),
    }
    return _evidence(bench, runs, names).model_copy(update=rest)


def _run_forgeries(
    bench: Bench, runs: Sequence[Followed], names: Sequence[str], accept: Accept
) -> dict[str, Followed]:
    """To accept one is a fault of the firmware, but none in the point's figures, so it is only reported."""
    valid = [each.case for each in runs if not each.refused]
    cases = forgeries(valid) if valid and bench.spec.procedure.returns_status else {}
    forged = dict(zip(cases, follow(bench, list(cases.values()), names), strict=True))
    for each in forged.values():
        if each.refused or not each.finished:
            _insist(bench, each.case, each.called, accept)
    return forged


def _run_program(bench: Bench, cases: Sequence[Case], run: Run, names: Sequence[str]) -> list[Followed]:
    """A program owes no answer to an input that is not its own. Each runs alone, as one may hang."""
    limit = _PATIENCE_FACTOR * run.total_cycles + _PATIENCE_CYCLES
    runs = []
    for case in cases:
        (each,) = follow(bench, [case], names, cycle_limit=limit)
        # On an input that it refuses, it may never get to its region, and then all of main is measured.
        if each.called.run.implied and not run.implied:
            each = replace(each, finished=False, used=0, sites={})
        if not each.finished:
            bench.context.log(f"Timing check, an input is left out: {each.called.problem or 'no region'}")
        runs.append(each)
    return runs


def _vary_dummies(bench: Bench, own: Case, run: Run, accept: Accept) -> CycleRange | None:
    # A prebuilt program has no harness to seed them.
    if not run.activity["dummy"] or bench.spec.procedure.program == "elf":
        return None
    # A program may print its own cycle count.
    case = replace(own, basis="unverified") if bench.spec.procedure.program else own
    runs = [run]
    for index in range(bench.spec.timing_check):
        (called,) = _with_setting(bench, DUMMY_SEED, dummy_seed(index)).call([case])
        _insist(bench, case, called, accept)
        runs.append(called.run)
    return _range(runs)


def _with_setting(bench: Bench, name: str, value: Scalar) -> Bench:
    settings = bench.spec.settings | {name: value}
    return replace(bench, spec=bench.spec.model_copy(update={"settings": settings}))


def _insist(bench: Bench, case: Case, called: Called, accept: Accept) -> None:
    if called.problem:
        problem = f"on an input of the timing check, {called.problem}"
        accept(bench.context, case, replace(called, problem=problem))


def _evidence(bench: Bench, runs: Sequence[Followed], names: Sequence[str]) -> TimingEvidence:
    spec = bench.spec
    marked = any(each.marked for each in runs)
    if all(each.refused for each in runs):
        return _no_verdict("there is no valid ciphertext to compare the refused one with", len(runs))

    varied = sum({source_of(name) for name in names})
    if spec.procedure.program and names:
        varied = SOURCES["input"]
    own_tag = spec.procedure.returns_status and spec.workload.tag_bytes > 0 and not spec.contract.checks
    judged = judge(runs, varied, checks_own_tag=own_tag)
    lines = SourceLines(bench, [*judged.leaks, *judged.tag_verdicts])
    findings = lines.findings(judged.leaks)

    finished = [each for each in runs if each.finished]
    timed = [] if any(each.called.run.activity["dummy"] for each in runs) else finished
    cycles = _widest_range([each for each in timed if not each.refused])
    refused_cycles = _widest_range([each for each in timed if each.refused])
    varies = any(each and each.varies for each in (cycles, refused_cycles))
    used = varied if varies else 0
    for sources in (*(each.used for each in runs), *(leak.site.sources for leak in judged.leaks)):
        used |= sources

    if not used:
        given = secret_words(secrets_in(varied | (SOURCES["marked"] if marked else 0)), "or")
        return _no_verdict(f"the measured code works on nothing that comes from {given}", len(runs))
    verdict: Verdict = "cycles-vary" if varies else "no-dependence-found"
    return TimingEvidence(
        verdict="dependence-found" if findings else verdict,
        secrets=secrets_in(used),
        inputs=len(runs),
        unfinished=len(runs) - len(finished),
        cycles=cycles,
        refused_cycles=refused_cycles,
        findings=tuple(findings[:MAX_FINDINGS]),
        findings_left_out=len(findings[MAX_FINDINGS:]),
        tag_verdicts=tuple(lines.findings(judged.tag_verdicts)[:MAX_FINDINGS]),
    )


def _no_verdict(reason: str, inputs: int) -> TimingEvidence:
    return TimingEvidence(verdict="no-verdict", reason=reason, inputs=inputs)


def _widest_range(runs: Sequence[Followed]) -> CycleRange | None:
    """Among runs that public values steered alike."""
    groups = defaultdict(list)
    for each in runs:
        groups[each.public_course].append(each.called.run)
    return max(map(_range, groups.values()), key=lambda each: (each.max - each.min, each.runs), default=None)


def _range(runs: Sequence[Run]) -> CycleRange:
    cycles = [run.cycles for run in runs]
    return CycleRange(runs=len(cycles), min=min(cycles), max=max(cycles))
