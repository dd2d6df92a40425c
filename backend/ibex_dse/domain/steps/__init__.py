"""What each kind of step takes and gives."""
