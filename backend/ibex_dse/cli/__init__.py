"""The `ibex-dse` command: a module for each subcommand."""
