"""Nonces that put GCM's counter where random ones never do."""

from ibex_dse.flow.models.aes_gcm import _aes, _multiply


def nonce_for_counter(key, counter):
    """Sixteen bytes whose first counter block is `counter`: that is (nonce H + length) H."""
    hash_key = int.from_bytes(_aes(key, bytes(16)))
    inverse, square = 1 << 127, hash_key
    for _ in range(127):
        square = _multiply(square, square)
        inverse = _multiply(inverse, square)
    return _multiply(_multiply(int.from_bytes(counter), inverse) ^ 128, inverse).to_bytes(16)
