"""Studies and their points: storing, planning, reporting and reading them."""
