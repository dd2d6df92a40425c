"""Small pieces of test firmware, and the extensions with which the tests share the larger cores."""

SHARED_EXTENSIONS = "zbkb,zbkc,zbkx,zkne,zknd,zknh,xascon"


def function(body, name="subject", ending="li a0, 0; ret"):
    """An uncompressed function that returns 0."""
    return f".option norvc\nDSE_FUNCTION({name})\n{body}\n{ending}\nDSE_END({name})\n"
