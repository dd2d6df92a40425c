"""Subcommands that run the tools on this machine."""
