"""What the tests of ML-KEM and ML-DSA share."""

BOTH_UNITS = ["zbkb", "xkeccak", "xlattice"]


def core_for(implementation):
    """Idle units slow the simulator, so firmware that needs none runs without them."""
    return BOTH_UNITS if "xkeccak" in implementation or "xlattice" in implementation else ["zbkb"]
