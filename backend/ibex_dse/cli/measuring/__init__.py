"""What `eval`, `run` and `reproduce` share: their flags, progress and output."""
