"""Reference models, which share no code with the firmware that they check."""
