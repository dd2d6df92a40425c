"""A study in one file, for another installation to run again."""
