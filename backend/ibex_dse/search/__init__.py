"""What to measure next, and what a search has found."""
