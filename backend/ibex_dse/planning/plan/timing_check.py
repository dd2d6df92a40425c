"""What is secret in an operation, and the flags that the timing check raises."""

from collections import Counter

from ibex_dse.domain.steps.simulate import SimulateResult, TimingCheck
from ibex_dse.domain.timing_check import KINDS, Kind, TimingEvidence, secret_words
from ibex_dse.planning.plan.sheet import Sheet


def secrets_of(operation: str) -> tuple[str, ...]:
    """A decryption's message is ciphertext, which is as public as nonces, tweaks and associated data."""
    return ("key",) if operation.startswith("decrypt") else ("key", "message")


def read(sheet: Sheet, run: SimulateResult) -> None:
    if run.timing_check:
        _read_stored(sheet, run.timing_check)
    if (evidence := run.timing) is None:
        return
    sheet.timing = evidence
    if evidence.forgeries_accepted:
        how = ", and with ".join(evidence.forgeries_accepted)
        sheet.flag("forgery-accepted", f"In the timing check, the firmware accepted a message with {how}")
    if evidence.verdict == "no-verdict":
        sheet.flag("timing-no-verdict", f"The timing check gives no verdict: {evidence.reason}")
    if evidence.verdict == "no-dependence-found":
        sheet.flag("timing-no-dependence", _no_dependence(evidence))
    if evidence.findings:
        sheet.flag("timing-leak", _leak(evidence))
    if variation := _variation(evidence):
        sheet.flag("timing-varies", variation)


def _read_stored(sheet: Sheet, check: TimingCheck) -> None:
    if check.min_cycles == check.max_cycles:
        sheet.flag("timing-constant", f"The cycles were the same for {check.inputs} inputs of these sizes")
    else:
        span = f"{check.min_cycles:,} to {check.max_cycles:,}"
        sheet.flag(
            "timing-varies", f"The cycles varied from {span} over {check.inputs} inputs of these sizes"
        )


def _no_dependence(evidence: TimingEvidence) -> str:
    finished = evidence.inputs - evidence.unfinished
    inputs = "1 input" if finished == 1 else f"{finished} inputs"
    secrets = secret_words(evidence.secrets, "or")
    what = "branch, address or variable-time operand"
    text = f"No dependence found: over {inputs}, no {what} depended on {secrets}"
    return f"{text}, apart from the tag's verdict" if evidence.tag_verdicts else text


def _leak(evidence: TimingEvidence) -> str:
    counts: Counter[Kind] = Counter()
    for finding in evidence.findings:
        counts[finding.kind] += finding.instructions
    parts = [
        f"{count:,} {KINDS[kind][0] if count == 1 else KINDS[kind][1]}" for kind, count in counts.items()
    ]
    if evidence.findings_left_out:
        parts.append("more")
    *most, last = parts
    what = f"{', '.join(most)} and {last}" if most else last
    reached = {secret for finding in evidence.findings for secret in finding.secrets}
    secrets = secret_words(tuple(secret for secret in evidence.secrets if secret in reached))
    first = evidence.findings[0]
    where = f"{first.place}, called from {first.called_from[0]}" if first.called_from else first.place
    if counts.total() == 1:
        return f"{what} depends on {secrets}, in {where}"
    return f"{what} depend on {secrets}, the first in {where}"


def _variation(evidence: TimingEvidence) -> str | None:
    ranges = {"inputs of these sizes": evidence.cycles, "forged messages": evidence.refused_cycles}
    parts = [f"from {each} over {each.runs} {what}" for what, each in ranges.items() if each and each.varies]
    if not parts:
        return None
    text = "The cycles varied " + ", and ".join(parts)
    if evidence.dummy_cycles:
        text += ", with dummy instructions off"
    return text if evidence.findings else f"{text}; no instruction could be named as the cause"
