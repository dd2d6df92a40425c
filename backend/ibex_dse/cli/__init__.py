"""The `ibex-dse` command, and the subcommands that need no tools."""
