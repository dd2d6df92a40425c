"""Turns toggle counts and a Liberty library into energy."""
