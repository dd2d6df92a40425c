"""Two ways of ranking the candidates of a turn."""

from typing import Protocol

import numpy as np

from ibex_dse.search.gain import Gains
from ibex_dse.search.regression import Floats


class Rank(Protocol):
    """What each candidate is worth. Taking one makes those that are like it worth less."""

    values: Floats

    def take(self, row: int) -> None: ...


class ByGain:
    def __init__(self, gains: Gains, count: int) -> None:
        self._gains, self._count = gains, count
        self.values = gains.expected()[:count]

    def take(self, row: int) -> None:
        self._gains.take(row)
        self.values = self._gains.expected()[: self._count]


class ByNovelty:
    """Before any result: how much of a design's traits those that were taken leave unexplained."""

    def __init__(self, rows: Floats, chance: np.random.Generator) -> None:
        self._rest = rows - rows.mean(axis=0)
        self._middle = rows.mean(axis=0)
        self._learnt: list[Floats] = []
        self._jitter = 1 + chance.random(len(rows))
        self._weigh()

    def take(self, row: int) -> None:
        self._remove(self._rest[row].copy())

    def learn(self, row: Floats) -> None:
        rest = row - self._middle
        for direction in self._learnt:
            rest = rest - direction * (rest @ direction)
        self._remove(rest)

    def _remove(self, rest: Floats) -> None:
        if (length := np.linalg.norm(rest)) > 1e-6:
            self._learnt.append(rest / length)
            self._rest -= np.outer(self._rest @ self._learnt[-1], self._learnt[-1])
            self._weigh()

    def _weigh(self) -> None:
        self.values = (self._jitter * (1e-6 + (self._rest**2).sum(axis=1))).round(9)
