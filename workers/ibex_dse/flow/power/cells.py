"""The internal energy and leakage of the instances of one cell."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from ibex_dse.cells.liberty import Cell, Expression, InternalPower, Leakage, Pin
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.netlist import Instances
from ibex_dse.flow.power.nets import FALL, RISE, input_edges
from ibex_dse.flow.power.tables import Floats, look_up

T = TypeVar("T", InternalPower, Leakage)


class States:
    """How much of the time each instance spends in a set of pin states, from each pin's duty.

    A set of states is a truth table over the cell's free pins, which are taken as independent. With
    `correlated`, a flip-flop's QN is not free, but the inverse of its Q.
    """

    def __init__(self, instances: Instances, duty: Floats, *, correlated: bool) -> None:
        cell = self.cell = instances.cell
        inverse = inverse_outputs(cell) if correlated else {}
        pins = instances.nets if cell.storage else [pin.name for pin in cell.inputs]
        free = [name for name in pins if name not in inverse]
        self.all = Expression("constant", name="1").truth_table(free)
        self._columns = {name: Expression("name", name=name).truth_table(free) for name in free}
        self._columns |= {name: self._columns[other] ^ self.all for name, other in inverse.items()}
        for pin in cell.outputs:
            if pin.function and not cell.storage:
                self._columns[pin.name] = self.where(pin.function)
        self._shares = np.ones((1, len(instances.names)))
        for name in free:
            high = duty[instances.nets[name]]
            self._shares = np.concatenate([self._shares * (1 - high), self._shares * high])

    def where(self, condition: Expression) -> int:
        try:
            return condition.evaluate(self._columns, self.all)
        except KeyError as error:
            raise StepError(f"a condition in cell {self.cell.name} reads {error}, which is no pin") from None

    def sensitive(self, output: Pin, source: str | None) -> int:
        """The states in which the output follows `source`; all of them where storage lies between."""
        if self.cell.storage or output.function is None or source not in output.function.names:
            return self.all
        low, high = (output.function.evaluate(self._columns | {source: v}, self.all) for v in (0, self.all))
        return low ^ high

    def share(self, states: int) -> Floats:
        rows = [row for row in range(len(self._shares)) if states >> row & 1]
        total: Floats = self._shares[rows].sum(axis=0)
        return total

    def partition(self, entries: Sequence[T]) -> Iterator[tuple[T, int]]:
        """Each entry with its states. One without `when` stands for those that the others leave."""
        left = self.all
        conditional = [entry for entry in entries if entry.when is not None]
        defaults = [entry for entry in entries if entry.when is None]
        for entry in conditional + defaults:
            states = left & self.where(entry.when) if entry.when else left
            left &= ~states
            yield entry, states


def inverse_outputs(cell: Cell) -> dict[str, str]:
    """Each output that shows a stored bit's inverse, with the output that shows the bit."""
    inverses = {}
    for element in cell.storage:
        showing = {element.shows_inverse(pin.function): pin.name for pin in cell.outputs}
        if True in showing and False in showing:
            inverses[showing[True]] = showing[False]
    return inverses


def leakage_nw(states: States) -> Floats:
    cell = states.cell
    total = states.share(0)
    supplies = _by_supply(cell.leakage) or [[]]
    for entries in supplies:
        otherwise = Leakage(None, "", (cell.leakage_nw or 0.0) if entries is supplies[0] else 0.0)
        for entry, when in states.partition([*entries, otherwise]):
            total += states.share(when) * entry.power_nw
    return total


def toggle_energies_pj(
    instances: Instances, states: States, slews: Floats, load_pf: Floats, toggles: Floats
) -> Iterator[tuple[str, Floats]]:
    """For each pin, what one of its toggles costs inside the cell, on average over rises and falls."""
    for pin in instances.cell.inputs:
        if pin.internal_power:
            yield pin.name, _input_energy(instances, pin, states, slews, load_pf)
    for pin in instances.cell.outputs:
        yield pin.name, _output_energy(instances, pin, states, slews, load_pf, toggles)


def _input_energy(instances: Instances, pin: Pin, states: States, slews: Floats, load_pf: Floats) -> Floats:
    outputs = instances.cell.outputs
    load = load_pf[instances.nets[outputs[0].name]] if outputs else states.share(0)
    rise, fall = slews[:, instances.nets[pin.name]]
    total = states.share(0)
    for entries in _by_supply(pin.internal_power):
        for entry, when in states.partition(entries):
            total += (
                states.share(when) * (look_up(entry.rise, rise, load) + look_up(entry.fall, fall, load)) / 2
            )
    # A diode's rise and fall cancel but for rounding in the library, and no cell gives energy back.
    return total if outputs else np.maximum(total, 0)


def _output_energy(
    instances: Instances, pin: Pin, states: States, slews: Floats, load_pf: Floats, toggles: Floats
) -> Floats:
    """Each input's table counts as often as that input toggles and gets through."""
    load = load_pf[instances.nets[pin.name]]
    total = states.share(0)
    for entries in _by_supply(pin.internal_power):
        energies, weights = [], []
        for source in dict.fromkeys(entry.related_pin for entry in entries):
            name = source if source in instances.nets else pin.name
            nets = instances.nets[name]
            rise, fall = (slews[input_edges(pin, name, edge), nets].max(axis=0) for edge in (RISE, FALL))
            sensitive = states.sensitive(pin, source)
            for entry, when in states.partition([each for each in entries if each.related_pin == source]):
                energies.append((look_up(entry.rise, rise, load) + look_up(entry.fall, fall, load)) / 2)
                weights.append(toggles[nets] * states.share(when & sensitive))
        # Where no table's condition ever held, the output's toggles take the plain mean of them all.
        total += np.average(energies, axis=0, weights=np.array(weights) + 1e-30)
    return total


def _by_supply(entries: Iterable[T]) -> list[list[T]]:
    groups: dict[str, list[T]] = defaultdict(list)
    for entry in entries:
        groups[entry.supply].append(entry)
    return list(groups.values())
