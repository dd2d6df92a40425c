"""Replaces sequences of instructions with an extension's, in assembled objects.

Objects hold the compiler's assembly and the user's own alike, with every macro expanded and every reference
still open, so code can shrink as it does when the linker relaxes it. This package reads what users wrote, so
it runs as a program, in the sandbox, and imports nothing of ours but `formulas`.
"""
