import json
import random

import pytest

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import block_ciphers
from tests.support.rtl import check_calls

CIPHERS = ["aria-128", "gost", "hight", "idea", "noekeon", "seed", "simon-128"]
OUR_VARIANT = {"sbox": "tc26_z", "order": "be", "mode": "direct"}


def vectors(shared, name):
    file = shared / "vectors/ciphers" / f"{name.replace('-', '')}.json"
    found = [
        [bytes.fromhex(each[field]) for field in ("key", "plaintext", "ciphertext")]
        for each in json.loads(file.read_text())["vectors"]
        if all(each.get(field, value) == value for field, value in OUR_VARIANT.items())
    ]
    assert len(found) >= 4
    return found


@pytest.mark.parametrize("name", CIPHERS)
def test_the_model_gives_the_published_vectors(shared, name):
    for key, plain, sealed in vectors(shared, name):
        assert block_ciphers.encrypt(name, Inputs(key=key, message=plain)) == sealed
        assert block_ciphers.decrypt(name, Inputs(key=key, message=sealed)) == plain


@pytest.mark.slow
@pytest.mark.parametrize("name", CIPHERS)
def test_the_firmware_gives_the_published_vectors(settings, shared, name):
    known = vectors(shared, name)
    check_calls(settings, [(Inputs(key=k, message=p), c) for k, p, c in known], algorithm=name)
    check_calls(
        settings, [(Inputs(key=k, message=c), p) for k, p, c in known], algorithm=name, operation="decrypt"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", CIPHERS)
def test_round_trips_of_several_misaligned_blocks_agree_with_the_model(settings, catalog, name):
    key_bytes = catalog.algorithms[name].operations["encrypt"].sizes["key_bytes"].default
    rng = random.Random(name)
    cases = [Inputs(key=rng.randbytes(key_bytes), message=rng.randbytes(size)) for size in (16, 32, 48) * 4]
    cases += [Inputs(key=fill * key_bytes, message=fill * 16) for fill in (b"\0", b"\xff")]
    check_calls(settings, cases, algorithm=name, operation="encrypt-decrypt", alignment=1)
