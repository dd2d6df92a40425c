"""Finds the instructions that would serve a firmware best, and writes them as an extension.

Like `rewriting`, it runs as a program in the sandbox, and imports nothing of ours but that and `formulas`.
"""
