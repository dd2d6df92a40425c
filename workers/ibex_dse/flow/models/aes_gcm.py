"""Reference model of AES-GCM (NIST SP 800-38D). The library's own takes only nonces of 8 to 128 bytes."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from ibex_dse.domain.inputs import Inputs

_REDUCTION = 0xE1 << 120


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    """The ciphertext, then the tag."""
    ciphertext = _gctr(inputs.key, _first_counter(inputs), inputs.message, skip=1)
    return ciphertext + _tag(inputs, ciphertext)


def decrypt(algorithm: str, inputs: Inputs) -> bytes | None:
    ciphertext, tag = inputs.message[: -inputs.tag_bytes], inputs.message[-inputs.tag_bytes :]
    if tag != _tag(inputs, ciphertext):
        return None
    return _gctr(inputs.key, _first_counter(inputs), ciphertext, skip=1)


def _aes(key: bytes, blocks: bytes) -> bytes:
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(blocks)


def _first_counter(inputs: Inputs) -> bytes:
    return inputs.nonce + b"\0\0\0\1" if len(inputs.nonce) == 12 else _ghash(inputs.key, b"", inputs.nonce)


def _tag(inputs: Inputs, ciphertext: bytes) -> bytes:
    hashed = _ghash(inputs.key, inputs.ad, ciphertext)
    return _gctr(inputs.key, _first_counter(inputs), hashed, skip=0)[: inputs.tag_bytes]


def _gctr(key: bytes, counter: bytes, data: bytes, skip: int) -> bytes:
    """Only the last 32 bits count, from `skip` past `counter`."""
    first = int.from_bytes(counter[12:]) + skip
    counters = (counter[:12] + ((first + block) % 2**32).to_bytes(4) for block in range(len(data) // 16 + 1))
    return bytes(a ^ b for a, b in zip(data, _aes(key, b"".join(counters)), strict=False))


def _ghash(key: bytes, first: bytes, second: bytes) -> bytes:
    """Of two strings, each padded to whole blocks, and their lengths."""
    padded = b"".join(part + bytes(-len(part) % 16) for part in (first, second))
    blocks = padded + (8 * len(first)).to_bytes(8) + (8 * len(second)).to_bytes(8)
    hash_key, total = int.from_bytes(_aes(key, bytes(16))), 0
    for at in range(0, len(blocks), 16):
        total = _multiply(total ^ int.from_bytes(blocks[at : at + 16]), hash_key)
    return total.to_bytes(16)


def _multiply(x: int, y: int) -> int:
    product = 0
    for bit in reversed(range(128)):
        if x >> bit & 1:
            product ^= y
        y = y >> 1 ^ (_REDUCTION if y & 1 else 0)
    return product
