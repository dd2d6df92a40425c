"""What each kind of step takes and gives.

Each kind has a module of its own, since a step's key hashes every module that the step imports.
"""
