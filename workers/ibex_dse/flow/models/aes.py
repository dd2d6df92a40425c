"""Reference model of AES and its CBC and CTR modes.

The ciphers are `cryptography`'s. It does not show round keys, so the key schedules follow FIPS 197 here.
"""

from functools import cache, reduce
from operator import xor

from cryptography.hazmat.primitives.ciphers import Cipher, CipherContext, algorithms, modes

from ibex_dse.domain.inputs import Inputs


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    return _run(Cipher(algorithms.AES(inputs.key), modes.ECB()).encryptor(), inputs)


def decrypt(algorithm: str, inputs: Inputs) -> bytes:
    return _run(Cipher(algorithms.AES(inputs.key), modes.ECB()).decryptor(), inputs)


def cbc_encrypt(algorithm: str, inputs: Inputs) -> bytes:
    return _run(Cipher(algorithms.AES(inputs.key), modes.CBC(inputs.nonce)).encryptor(), inputs)


def cbc_decrypt(algorithm: str, inputs: Inputs) -> bytes:
    return _run(Cipher(algorithms.AES(inputs.key), modes.CBC(inputs.nonce)).decryptor(), inputs)


def ctr(algorithm: str, inputs: Inputs) -> bytes:
    return _run(Cipher(algorithms.AES(inputs.key), modes.CTR(inputs.nonce)).encryptor(), inputs)


def key_schedule(algorithm: str, inputs: Inputs) -> bytes:
    """The words w of FIPS 197, in order."""
    return b"".join(_expand(inputs.key))


def decrypt_key_schedule(algorithm: str, inputs: Inputs) -> bytes:
    """The words dw of the equivalent inverse cipher, in the same order."""
    words = _expand(inputs.key)
    return b"".join([*words[:4], *map(_inverse_mix, words[4:-4]), *words[-4:]])


def _run(context: CipherContext, inputs: Inputs) -> bytes:
    return context.update(inputs.message) + context.finalize()


def _expand(key: bytes) -> list[bytes]:
    words = [key[at : at + 4] for at in range(0, len(key), 4)]
    length = len(words)
    constant = 1
    for index in range(length, 4 * (length + 7)):
        word = words[-1]
        if index % length == 0:
            word = bytes([_sbox(word[1]) ^ constant, _sbox(word[2]), _sbox(word[3]), _sbox(word[0])])
            constant = _multiply(constant, 2)
        elif length == 8 and index % length == 4:
            word = bytes(map(_sbox, word))
        words.append(bytes(map(xor, words[-length], word)))
    return words


def _inverse_mix(column: bytes) -> bytes:
    return bytes(
        reduce(xor, map(_multiply, column[row:] + column[:row], (14, 11, 13, 9))) for row in range(4)
    )


@cache
def _sbox(byte: int) -> int:
    inverse = next((other for other in range(256) if _multiply(byte, other) == 1), 0)
    doubled = inverse * 0x101
    return reduce(xor, (doubled >> shift for shift in range(4, 9)), 0x63) & 0xFF


def _multiply(a: int, b: int) -> int:
    product = 0
    for bit in reversed(range(8)):
        product = (product << 1) ^ (0x11B * (product >> 7)) ^ (a * (b >> bit & 1))
    return product
