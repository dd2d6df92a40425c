"""A small package in the layout of NIST's lightweight cryptography project."""

from pathlib import Path

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import ascon

CIPHER = (Path(__file__).parents[1] / "own_firmware/ascon128.c").read_text()
API = """#define CRYPTO_KEYBYTES 16 // bytes
#define CRYPTO_NSECBYTES 0
#define CRYPTO_NPUBBYTES (16)
#define CRYPTO_ABYTES 16
"""
KAT = "LWC_AEAD_KAT_128_128.txt"
GENERATOR = '#include <stdio.h>\nint main(void) { return !fopen("answers.txt", "w"); }\n'
COUNTING = bytes(range(32))


def sealed(message_bytes, ad_bytes=0):
    key = COUNTING[:16]
    inputs = Inputs(
        key=key, nonce=key, ad=COUNTING[:ad_bytes], message=COUNTING[:message_bytes], tag_bytes=16
    )
    return ascon.encrypt("ascon-128", inputs)


def known_answers():
    sizes = [(message, ad) for message in (0, 1, 8, 32) for ad in (0, 9)]
    fields = (
        {
            "Key": COUNTING[:16],
            "Nonce": COUNTING[:16],
            "PT": COUNTING[:m],
            "AD": COUNTING[:a],
            "CT": sealed(m, a),
        }
        for m, a in sizes
    )
    return "".join(
        f"Count = {count}\n"
        + "".join(f"{name} = {value.hex().upper()}\n" for name, value in entry.items())
        + "\n"
        for count, entry in enumerate(fields, start=1)
    )


def package(cipher=CIPHER, *, kat=True, reference=True):
    files = {"opt/api.h": API, "opt/encrypt.c": cipher, "opt/genkat_aead.c": GENERATOR}
    files |= {KAT: known_answers()} if kat else {}
    return files | ({"ref/api.h": API, "ref/encrypt.c": CIPHER} if reference else {})
