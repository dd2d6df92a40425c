"""Published tables, and our measurements beside them."""
