"""Runs one Yosys script. Yosys ends its process on any error, so it gets a process of its own."""

import sys

from pyosys import libyosys

if __name__ == "__main__":
    libyosys.run_pass(f"script {sys.argv[1]}", libyosys.Design())
