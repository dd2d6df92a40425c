"""The timing check: follows secrets through a call, and names what depends on them."""
