import re
import zipfile

import pytest

from tests.support import lwc

pytestmark = pytest.mark.slow

BOTH = ["encrypt", "decrypt"]
WRONG_WHEN_LONG = lwc.CIPHER.replace("x[4] ^= 1;", "x[4] ^= size < 40;")


def test_a_claim_is_checked_against_our_model(measure, evaluate):
    reports = measure(lwc.package(kat=False), claims="ascon-128", operation=BOTH, workload="zigbee")
    ours = evaluate(algorithm="ascon-128", operation=BOTH, workload="zigbee", measure="cycles")
    assert [(r.verification, r.output_hex) for r in reports] == [("model", p.report.output_hex) for p in ours]
    for report, function in zip(reports, ("crypto_aead_encrypt", "crypto_aead_decrypt"), strict=True):
        # The adapter is no part of the cycles or the size.
        for breakdown in ("cycles_by_function", "memory_bytes_by_symbol"):
            assert function in report.breakdowns[breakdown]
            assert not any(name.startswith("dse_") for name in report.breakdowns[breakdown])


def test_a_false_claim_fails(measure):
    assert "wrong output" in measure(lwc.package(kat=False), claims="ascon-128a").error


def test_the_reference_covers_what_the_known_answers_lack(measure):
    reports = measure(lwc.package(), operation=BOTH, workload="zigbee", timing_check=2)
    assert [(report.verification, report.error) for report in reports] == [("model", None)] * 2
    short, long = measure(lwc.package(WRONG_WHEN_LONG), workload={"message_bytes": [32, 40]})
    assert short.status == "done"
    assert "wrong output" in long.error


def test_known_answers_alone_verify_only_their_own_inputs(measure):
    files = lwc.package(reference=False)
    known, other = measure(files, workload={"message_bytes": [32, 33]})
    assert (known.verification, known.output_hex) == ("known-answer", lwc.sealed(32).hex())
    assert (other.verification, [flag.code for flag in other.flags]) == ("unverified", ["unverified"])
    assert measure(files, workload={"seed": 1}).verification == "unverified"
    known, other = measure(files, operation="decrypt", workload={"message_bytes": [32, 33]})
    assert (known.verification, known.output_hex) == ("known-answer", lwc.COUNTING.hex())
    assert "no valid ciphertext" in other.error


@pytest.mark.parametrize(
    ("old", "new", "operation", "cause"),
    [
        ("if (ad_size) {", "if (ad_size > 9) {", "encrypt", "KAT_128_128.txt, entry 2: wrong output"),
        ("? -1 : 0", "? 0 : 0", "decrypt", "entry 1 with a forged tag: .*was accepted"),
        ("*clen = mlen + CRYPTO_ABYTES", "*clen = mlen", "encrypt", "the length that the call reported"),
    ],
)
def test_every_known_answer_must_hold(measure, old, new, operation, cause):
    report = measure(lwc.package(lwc.CIPHER.replace(old, new), reference=False), operation=operation)
    assert re.search(cause, report.error)
    assert set(report.metrics.values()) == {None}


def test_a_damaged_known_answer_file_names_its_line(measure):
    files = lwc.package(reference=False) | {lwc.KAT: lwc.known_answers().replace("PT = 00\n", "PT = 0\n", 1)}
    assert "KAT_128_128.txt: line 18: PT is not whole bytes" in measure(files).error


def test_a_package_gives_the_same_result_however_it_was_saved(measure, tmp_path):
    clean = lwc.package()
    lower = clean | {lwc.KAT: re.sub("= .*", lambda match: match[0].lower(), clean[lwc.KAT])}
    with zipfile.ZipFile(tmp_path / "mine.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in lower.items():
            archive.writestr(f"My Cipher/{name}", text.replace("\n", "\r\n").encode("utf-8-sig"))
            archive.writestr(f"__MACOSX/My Cipher/{name.replace('/', '/._')}", b"\0\5\26\7")
        archive.writestr("My Cipher/.DS_Store", b"\0")
    tidy, messy = measure(clean), measure(tmp_path / "mine.zip")
    assert tidy.status == "done", tidy.error
    assert messy.model_dump(exclude={"uploads"}) == tidy.model_dump(exclude={"uploads"})


def test_a_hash_with_nothing_to_check_against(measure):
    files = {
        "api.h": "#define CRYPTO_BYTES 2\n",
        "hash.c": """#include "crypto_hash.h"
            int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long size) {
              out[0] = size, out[1] = in[0];
              return 0;
            }""",
    }
    report = measure(files, workload={"message": "aabbcc"})
    assert (report.verification, report.output_hex) == ("unverified", "03aa")
    assert measure(files, workload={"message": "aabbcc", "expected": "03AA"}).verification == "known-answer"
    with_kat = files | {"LWC_HASH_KAT_16.txt": "Count = 1\nMsg = 0708\nMD = 0207\n"}
    assert measure(with_kat, workload={"message_bytes": 2}).output_hex == "0207"


def test_our_own_interface_can_be_claimed_too(measure):
    wrapper = """
      int ascon_encrypt(byte *c, byte *m, size_t size, byte *ad, size_t ad_size, byte *n, byte *k) {
        run(c, c + size, m, size, ad, ad_size, n, k, 0); return 0; }"""
    code = re.sub('#include ".*', "", lwc.CIPHER).replace("CRYPTO_ABYTES", "16") + wrapper
    report = measure({"mine.c": code}, claims="ascon-128")
    assert (report.error, report.verification) == (None, "model")


def test_the_energy_step_can_replay_an_upload(measure, exhaustive):
    if not exhaustive:
        pytest.skip("synthesises a core: pass --exhaustive")
    report = measure(lwc.package(), measure="cycles,area,energy")
    assert report.metrics["energy_nj"] > 0, report.error
