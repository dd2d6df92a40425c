"""Builds other people's firmware: what it needs, what it reaches, and what lies between its markers."""
