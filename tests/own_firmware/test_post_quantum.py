"""Packages with NIST's post-quantum interface."""

import pytest

from ibex_dse.catalog.uploads import local
from ibex_dse.domain.errors import InputError
from tests.support.pqc import BOTH_UNITS
from tests.support.pqc_packages import DSA_GLUE, TOY_KEM, TOY_SIGNATURE, api, kem_glue, ours, toy_kem_answers

slow = pytest.mark.slow
KEM, SIGNATURE = ["keygen", "encaps", "decaps"], ["keygen", "sign", "verify"]
KEM_512 = {"PUBLICKEY": 800, "SECRETKEY": 1632, "CIPHERTEXT": 768, "OWN": 32}
NAMED_KEM = {"api.h": api("PQ_", "ML-KEM-512", **KEM_512), "kem.c": kem_glue("PQ_crypto_kem")}
LEVEL = "MLK_CONFIG_PARAMETER_SET"
NATIVE = {
    "mlkem_native.h": "",
    "mlkem_native_config.h": f"#ifndef {LEVEL}\n#define {LEVEL} \\\n  768\n#endif\n",
    "src/kem.c": kem_glue("NATIVE"),
}


def describe(files, claims=None):
    return local.describe_files({name: text.encode() for name, text in files.items()}, "mine", claims=claims)


def changed(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new)}


def codes(report):
    return {flag.code for flag in report.flags}


def test_a_package_that_says_what_it_is_needs_no_claim():
    scheme = {f"{folder}/{name}": text for folder in ("clean", "avx2") for name, text in NAMED_KEM.items()}
    assert (describe(NAMED_KEM).claims, describe(scheme).claims) == ("ml-kem-512", "ml-kem-512")
    assert describe(NATIVE).claims == "ml-kem-768"
    assert describe(NATIVE, "ml-kem-1024").implementation.defines[LEVEL] == 1024


def test_of_mlkem_natives_repository_only_the_library_is_taken(home, write):
    folder = write(
        {f"mlkem/{name}": text for name, text in NATIVE.items()} | {"examples/main.c": "int main;"}
    )
    (folder / "examples/linked").symlink_to(folder / "mlkem")
    upload = local.add_paths(home, [folder])
    assert (upload.claims, sorted(upload.files)) == ("ml-kem-768", sorted(NATIVE))


def test_a_program_that_calls_such_functions_stays_a_program():
    program = describe(NAMED_KEM | {"main.c": "int main(void) { return 0; }"})
    assert (program.claims, list(program.algorithm.operations)) == (None, ["run"])
    generator = describe(TOY_KEM | {"PQCgenKAT_kem.c": 'int main(void) { return !fopen("a", "w"); }'})
    assert list(generator.algorithm.operations) == [*KEM, "run"]


@pytest.mark.parametrize(
    ("files", "claims", "cause"),
    [
        (NAMED_KEM, "ml-kem-768", "has CRYPTO_PUBLICKEYBYTES 800, and ml-kem-768 takes 1184"),
        (NAMED_KEM, "ml-dsa-44", "not that kind of algorithm"),
        ({"kem.c": TOY_KEM["kem.c"]}, None, "an algorithm to claim, or an api.h"),
        (TOY_KEM | {"implementation.toml": 'extensions = ["xlattice"]'}, None, "add a reference"),
        ({"a.c": "int crypto_sign_keypair(void);"}, "ml-dsa-44", "no crypto_sign or crypto_sign_signature"),
    ],
)
def test_a_package_that_cannot_be_measured_is_refused_with_the_cause(files, claims, cause):
    with pytest.raises(InputError, match=cause):
        describe(files, claims)


@slow
def test_a_namespaced_ml_kem_is_checked_against_the_model(measure, catalog):
    files = ours(catalog, "ml-kem-512", kem_glue("PQ_crypto_kem")) | {"api.h": NAMED_KEM["api.h"]}
    reports = measure(files, operation=KEM, extensions=BOTH_UNITS)
    assert [(each.algorithm, each.verification) for each in reports] == [("ml-kem-512", "model")] * 3


@slow
def test_the_timing_check_names_an_early_exit_behind_both_units(measure, catalog):
    files = ours(catalog, "ml-kem-512", kem_glue("NATIVE")) | {"mlkem_native.h": ""}
    leaky = changed(files, "ml-kem/scheme/pke.c", "bytes; bytes -= 16", "bytes && !found; bytes -= 16")
    report = measure(leaky, "ml-kem-512", operation="decaps", extensions=BOTH_UNITS, timing_check=1)
    assert report.timing_evidence.verdict == "dependence-found"
    assert {finding.function for finding in report.timing_evidence.findings} == {"difference"}


@slow
def test_a_deterministic_ml_dsa_with_signed_messages(measure, catalog):
    files = ours(catalog, "ml-dsa-44", DSA_GLUE)
    point = {"operation": ["sign", "verify"], "extensions": BOTH_UNITS}
    sign, verify = measure(files, "ml-dsa-44", workload={"seed": 0}, **point)
    assert (sign.verification, verify.verification, len(sign.output_hex)) == ("model", "model", 2 * 2420)
    assert "deterministic" in codes(sign) - codes(verify)
    with pytest.raises(InputError, match="context_bytes 0"):
        measure(files, "ml-dsa-44", workload={"context": "00"}, **point)


@slow
def test_another_scheme_is_checked_against_its_known_answers_on_our_sha3(measure):
    files = TOY_KEM | {"PQCkemKAT_100.rsp": toy_kem_answers()}
    reports = measure(files, operation=KEM, workload={"seed": [0, 1]})
    assert [each.verification for each in reports] == ["known-answer", "self-checked"] * 3
    assert all("sha3-supplied" in codes(each) for each in reports)

    faster = measure(files, extensions=[["zbkb"], BOTH_UNITS])
    assert [each.verification for each in faster] == ["known-answer"] * 2
    assert reports[0].metrics["cycles"] > faster[0].metrics["cycles"] > 3 * faster[1].metrics["cycles"]

    wrong = measure(changed(files, "kem.c", "sk, 100);\n  sha3_384", "sk, 99);\n  sha3_384"))
    assert "entry 1: wrong output" in wrong.error and "in the public key" in wrong.error


@slow
def test_another_scheme_is_checked_against_its_reference_or_else_itself(measure):
    point = {"operation": ["sign", "verify"], "workload": {"seed": 0, "message_bytes": 5, "context_bytes": 2}}
    sign, verify = measure(TOY_SIGNATURE, **point)
    assert (sign.verification, verify.verification, len(sign.output_hex)) == (
        "self-checked",
        "self-checked",
        18,
    )
    careless = changed(TOY_SIGNATURE, "sign.c", "? -1 : 0", "? 0 : 0")
    assert "accepts a signature for another message" in measure(careless, operation="verify").error

    reference = {f"ref/{name}": text for name, text in TOY_SIGNATURE.items()}
    sign, verify = measure(changed(TOY_SIGNATURE, "sign.c", "37", "41") | reference, **point)
    assert "wrong output" in sign.error and "a valid signature was refused" in verify.error
    assert measure(TOY_SIGNATURE | reference, flags="-flto", **point)[0].verification == "model"
