"""The generator behind NIST's post-quantum known answers: SP 800-90A's CTR_DRBG on AES-256."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from ibex_dse.flow.simulation.kat import KatError

_KEY_BYTES, _BLOCK_BYTES = 32, 16
_SEED_BYTES = _KEY_BYTES + _BLOCK_BYTES


class NistRandom:
    def __init__(self, seed: bytes) -> None:
        if len(seed) != _SEED_BYTES:
            raise KatError(f"a seed has {len(seed)} bytes, not {_SEED_BYTES}")
        self._state = bytes(_SEED_BYTES)
        self._state = self._encrypt(seed)

    def draw(self, length: int) -> bytes:
        whole_blocks = length + -length % _BLOCK_BYTES
        stream = self._encrypt(bytes(whole_blocks + _SEED_BYTES))
        self._state = stream[whole_blocks:]
        return stream[:length]

    def _encrypt(self, data: bytes) -> bytes:
        key, counter = self._state[:_KEY_BYTES], int.from_bytes(self._state[_KEY_BYTES:])
        first = ((counter + 1) % 2**128).to_bytes(_BLOCK_BYTES)
        return Cipher(algorithms.AES(key), modes.CTR(first)).encryptor().update(data)
