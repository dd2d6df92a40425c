"""Reference model of AES-CCM (NIST SP 800-38C)."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESCCM

from ibex_dse.domain.inputs import Inputs


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    return AESCCM(inputs.key, inputs.tag_bytes).encrypt(inputs.nonce, inputs.message, inputs.ad)


def decrypt(algorithm: str, inputs: Inputs) -> bytes | None:
    try:
        return AESCCM(inputs.key, inputs.tag_bytes).decrypt(inputs.nonce, inputs.message, inputs.ad)
    except InvalidTag:
        return None
