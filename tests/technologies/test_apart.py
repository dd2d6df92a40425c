"""Work in a process of its own."""

import operator
from functools import partial

import pytest

from ibex_dse.catalog import apart
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve

ROOM = 2**28


def test_the_result_and_the_errors_come_back():
    assert apart.run_apart(partial(operator.add, 1, 2), "adding", ROOM) == 3
    with pytest.raises(InputError, match="field: unknown thing 'a'"):
        apart.run_apart(partial(resolve, "a", [], "thing", "field"), "naming", ROOM)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        apart.run_apart(partial(operator.truediv, 1, 0), "dividing", ROOM)


def test_too_much_memory_is_refused():
    with pytest.raises(InputError, match="listing needs more than the limit of 256 MiB"):
        apart.run_apart(partial(list, range(30_000_000)), "listing", ROOM)


def test_too_much_time_is_refused(monkeypatch):
    monkeypatch.setattr(apart, "CPU_SECONDS", 0.2)
    with pytest.raises(InputError, match=r"0\.2 s of processor time"):
        apart.run_apart(partial(sum, range(10**11)), "adding", ROOM)
