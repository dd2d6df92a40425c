"""A netlist is read once for many workloads, and never outlives a change to its files."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ibex_dse.flow.gates.recent import forget_netlists, shared_netlist


@pytest.fixture
def files(data, tmp_path):
    gate = {"type": "NAND2", "connections": {"A": [2], "B": [2], "Y": [3]}}
    ports = {"a": {"direction": "input", "bits": [2]}, "y": {"direction": "output", "bits": [3]}}
    netlist, liberty = tmp_path / "netlist.json", tmp_path / "toy.lib"
    netlist.write_text(
        json.dumps({"modules": {"top": {"ports": ports, "cells": {"g": gate}, "netnames": {}}}})
    )
    shutil.copy(data / "toy.lib", liberty)
    return netlist, liberty


def edit_keeping_size_and_time(path, old, new):
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_steps_share_one_reading_until_it_is_forgotten(files):
    netlist, liberty = files
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: shared_netlist(netlist, iter([liberty])), range(8))
    assert all(other is first for other in others)
    forget_netlists()
    assert shared_netlist(netlist, [liberty]) is not first


def test_a_changed_netlist_or_library_is_read_again(files):
    netlist, liberty = files
    first = shared_netlist(netlist, [liberty])
    assert (first.instances[0].names, first.library.voltage_v) == (["g"], 2)
    edit_keeping_size_and_time(netlist, '"g"', '"h"')
    assert shared_netlist(netlist, [liberty]).instances[0].names == ["h"]
    edit_keeping_size_and_time(liberty, "nom_voltage : 2", "nom_voltage : 3")
    assert shared_netlist(netlist, [liberty]).library.voltage_v == 3


def test_one_step_cannot_rewire_the_netlist_for_the_next(files):
    netlist, liberty = files
    (gates,) = shared_netlist(netlist, [liberty]).instances
    with pytest.raises(ValueError, match="read-only"):
        gates.nets["A"][0] = 3
