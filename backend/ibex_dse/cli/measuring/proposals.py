"""Suggested instructions as text on a terminal."""

from collections.abc import Iterator

from ibex_dse.domain.steps.suggest import SuggestedInstruction
from ibex_dse.domain.suggestion import Standing, Suggestion

_LINES_SHOWN = 4


def describe(suggestion: Suggestion) -> Iterator[str]:
    """An instruction that an earlier set has too is only named."""
    shown: set[tuple[str, ...]] = set()
    for proposal in suggestion.proposals:
        standing = proposal.standing
        assert standing
        yield f"#{standing.point} {proposal.upload.partition('@')[0]}: {_figures(standing)}"
        for instruction in proposal.instructions:
            formulas = tuple(each.formula for each in instruction.variants)
            yield f"  {instruction.mnemonic} {instruction.format}{', as above' if formulas in shown else ''}"
            if formulas not in shown:
                yield from _details(instruction)
            shown.add(formulas)
        yield from (f"  warning: {each}" for each in standing.warnings)
        yield ""
    if suggestion.why_no_more:
        yield suggestion.why_no_more
        yield ""


def _figures(standing: Standing) -> str:
    if standing.speed_up is None:
        return f"{standing.status}: {standing.error}"
    figures = [f"{standing.cycles:,.0f} cycles", f"{standing.speed_up:.2f} times as fast"]
    if standing.speed_up_at_fmax is not None:
        figures.append(f"{standing.speed_up_at_fmax:.2f} times at Fmax")
    if standing.area_added_kge is not None:
        figures.append(f"{standing.area_added_kge:+.2f} kGE")
    if (saved := standing.energy_saved) is not None:
        figures.append(f"{abs(saved):.0%} {'less' if saved >= 0 else 'more'} energy")
    if standing.same_output:
        figures.append("the same output")
    return ", ".join(figures)


def _details(instruction: SuggestedInstruction) -> Iterator[str]:
    for number, variant in enumerate(instruction.variants):
        yield f"    {f'{number}: ' if len(instruction.variants) > 1 else ''}{variant.formula}"
    for line in instruction.lines[:_LINES_SHOWN]:
        text = "".join(character if character.isprintable() else " " for character in line.text)
        yield f"    for {line.file}:{line.line} ({line.share:.0%})  {text}"
