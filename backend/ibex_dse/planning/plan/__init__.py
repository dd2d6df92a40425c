"""The steps that a point needs, and what their results mean. One module for each kind of measurement."""
