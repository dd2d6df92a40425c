"""Place and route with OpenROAD."""
