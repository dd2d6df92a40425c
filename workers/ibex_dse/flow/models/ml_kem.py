"""ML-KEM (FIPS 203), from kyber-py, which takes its randomness as an argument."""

from collections.abc import Iterator
from contextlib import contextmanager

from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.inputs import Inputs

_SCHEMES = {"ml-kem-512": ML_KEM_512, "ml-kem-768": ML_KEM_768, "ml-kem-1024": ML_KEM_1024}
_POLYNOMIAL_BYTES = 384
_AFTER_PUBLIC_KEY_BYTES = 64


def keygen(algorithm: str, inputs: Inputs) -> bytes:
    return b"".join(_SCHEMES[algorithm].key_derive(inputs.key_seed))


def encaps(algorithm: str, inputs: Inputs) -> bytes:
    with _checking_the_key():
        secret, ciphertext = _SCHEMES[algorithm]._encaps_internal(inputs.public_key, inputs.randomness)
    return bytes(ciphertext + secret)


def decaps(algorithm: str, inputs: Inputs) -> bytes:
    with _checking_the_key():
        return bytes(_SCHEMES[algorithm]._decaps_internal(inputs.secret_key, inputs.ciphertext))


def public_key_of(algorithm: str, inputs: Inputs) -> bytes:
    return inputs.secret_key[_POLYNOMIAL_BYTES * _SCHEMES[algorithm].k : -_AFTER_PUBLIC_KEY_BYTES]


@contextmanager
def _checking_the_key() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise StepError(f"the given key does not pass the checks of FIPS 203: {error}") from None
