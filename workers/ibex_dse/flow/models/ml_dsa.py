"""ML-DSA (FIPS 204), from dilithium-py, which takes its randomness as an argument."""

import threading

from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.inputs import Inputs

_SCHEMES = {"ml-dsa-44": ML_DSA_44, "ml-dsa-65": ML_DSA_65, "ml-dsa-87": ML_DSA_87}
_ONE_AT_A_TIME = threading.Lock()
"""The library has one SHAKE state for the whole process, and steps run in threads."""


def keygen(algorithm: str, inputs: Inputs) -> bytes:
    with _ONE_AT_A_TIME:
        return b"".join(_SCHEMES[algorithm].key_derive(inputs.key_seed))


def sign(algorithm: str, inputs: Inputs) -> bytes:
    return _sign(algorithm, inputs, _with_context(inputs))


def sign_internal(algorithm: str, inputs: Inputs) -> bytes:
    return _sign(algorithm, inputs, inputs.message)


def verify(algorithm: str, inputs: Inputs) -> bytes | None:
    return _verify(algorithm, inputs, _with_context(inputs))


def verify_internal(algorithm: str, inputs: Inputs) -> bytes | None:
    return _verify(algorithm, inputs, inputs.message)


def _with_context(inputs: Inputs) -> bytes:
    return bytes([0, len(inputs.context)]) + inputs.context + inputs.message


def _sign(algorithm: str, inputs: Inputs, message: bytes) -> bytes:
    scheme = _SCHEMES[algorithm]
    s1, s2 = scheme._unpack_sk(inputs.secret_key)[3:5]
    if s1.check_norm_bound(scheme.eta + 1) or s2.check_norm_bound(scheme.eta + 1):
        raise StepError("the given secret key is not one that FIPS 204 makes: s1 or s2 is out of range")
    with _ONE_AT_A_TIME:
        return bytes(scheme._sign_internal(inputs.secret_key, message, inputs.randomness))


def _verify(algorithm: str, inputs: Inputs, message: bytes) -> bytes | None:
    with _ONE_AT_A_TIME:
        is_right = _SCHEMES[algorithm]._verify_internal(inputs.public_key, message, inputs.signature)
    return b"" if is_right else None
