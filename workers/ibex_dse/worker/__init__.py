"""Runs steps, for the queue or for a terminal."""
