"""Turns an upload's sources into one plain text, which is all that simulation and synthesis read of it.

This runs as a program in the sandbox, where it can import only slang and its own modules.
"""
