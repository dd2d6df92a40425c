"""Which version of our methods for area, timing and energy a result comes from."""

METHOD_VERSION = 2
"""It rises when a figure comes to mean something else, so that no ratio or front mixes the two.
docs/metrics.md says what each version counts. A stored result that names none is of version 1."""
