"""Judges uploaded extensions: their text, their logic, and their results against a model."""
