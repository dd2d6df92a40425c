"""What an upload is taken to be, and what is refused before anything runs."""

import pytest

from ibex_dse.catalog.uploads import local
from ibex_dse.domain.errors import InputError
from tests.support import lwc
from tests.support.uploads import DIGEST, HASH, hash_of, program

MAIN = {"main.c": "int main(void) { return 0; }"}
RV64_ELF = b"\x7fELF\x02\x01".ljust(16, b"\0") + b"\x02\x00\xf3\x00"


def read(files, claims=None):
    encoded = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    return local.describe_files(encoded, "mine", claims=claims)


def names(sources):
    return [source.path.partition("/files/")[2] for source in sources if source.root == "store"]


def test_a_package_is_sorted_into_implementation_reference_and_known_answers():
    upload = read(
        lwc.package() | {"opt/tables.c": "", "opt/sub/fast.S": '#include "../tables.c"', "common/x.c": ""}
    )
    own = upload.algorithm.implementations["mine"]
    assert sorted(names(own.sources)) == [
        "common/x.c",
        "opt/encrypt.c",
        "opt/genkat_aead.c",
        "opt/sub/fast.S",
        "opt/tables.c",
    ]
    assert names(own.reference.sources) == ["ref/encrypt.c"]
    assert names(own.known_answers.values()) == [lwc.KAT, lwc.KAT]
    assert not any(name.startswith("ref/") for name in names(own.headers))
    assert upload.algorithm.operations["decrypt"].sizes["nonce_bytes"].choices == (16,)
    assert "known-answer file and its reference" in upload.summary


def test_a_lone_reference_is_the_implementation_and_checks_nothing():
    upload = read({"ref/api.h": lwc.API, "ref/encrypt.c": lwc.CIPHER, "README.md": ""})
    assert upload.algorithm.implementations["mine"].reference is None
    assert "unverified" in upload.summary


def test_api_h_says_which_of_the_functions_count():
    unused_hash = "#ifdef CRYPTO_BYTES\nint crypto_hash(void) { return 0; }\n#endif\n"
    assert list(read(lwc.package(lwc.CIPHER + unused_hash)).algorithm.operations) == ["encrypt", "decrypt"]


@pytest.mark.parametrize(
    "api",
    [
        "#define CRYPTO_BYTES (256 / 8) /* a\n digest */",
        "#define CRYPTO_BYTES \\\n 0x20U",
        '#include "inner/sizes.h"\n#define CRYPTO_BYTES BYTES(BITS)',
        "#if 0\n#define CRYPTO_BYTES 1\n#elif defined(__riscv) && LEVEL > 2\n#define CRYPTO_BYTES 32\n#endif",
        "#ifdef AVR\n#define CRYPTO_BYTES 1\n#else\n#  define CRYPTO_BYTES (LEVEL ? 1 << 5 : 0)\n#endif",
        "#define CRYPTO_BYTES 1\n#undef CRYPTO_BYTES\n// #define CRYPTO_BYTES 2\n#define CRYPTO_BYTES 040",
    ],
)
def test_a_size_is_what_the_preprocessor_makes_it(api):
    files = hash_of("") | {"api.h": api, "implementation.toml": "defines = { LEVEL = 3 }"}
    upload = read(files | {"inner/sizes.h": "#define BITS 256\n#define BYTES(bits) ((bits) / 8)"})
    assert upload.algorithm.operations["hash"].sizes["output_bytes"].choices == (32,)


def test_macros_that_grow_without_end_are_refused():
    doubling = "".join(f"#define M{n} M{n + 1} + M{n + 1}\n" for n in range(99))
    with pytest.raises(InputError, match="CRYPTO_BYTES as a number"):
        read(hash_of("") | {"api.h": doubling + '#include "api.h"\n#define CRYPTO_BYTES M0'})


@pytest.mark.parametrize(
    ("files", "operations"),
    [
        (MAIN | {"api.h": "int f(void);", "lib/api.h": ""}, ["run"]),
        (MAIN | {"api.h": "#define CRYPTO_BYTES 3309\n#define CRYPTO_PUBLICKEYBYTES 1952"}, ["run"]),
        (MAIN | hash_of("") | {"api.h": "int f(void);"}, ["run"]),
        (MAIN | DIGEST | {"old.c": f"#if 0\n{HASH} {{}}\n#endif"}, ["run", "hash"]),
        (MAIN | hash_of(""), ["hash", "run"]),
        (program("dse_region_begin();") | hash_of(""), ["run", "hash"]),
        (hash_of("", "#ifdef SELF_TEST\nint main(void) {}\n#endif"), ["hash"]),
    ],
)
def test_an_api_h_does_not_override_a_main(files, operations):
    assert list(read(files).algorithm.operations) == operations


def test_the_manifest_names_claims_and_chooses():
    manifest = 'name = "Fast One"\nalgorithm = "Ascon-128"\nfolder = "other"\nflags = ["-funroll-loops"]'
    files = lwc.package() | {"other/api.h": lwc.API, "other/e.c": lwc.CIPHER, "implementation.toml": manifest}
    upload = read(files)
    assert (upload.name, upload.claims) == ("fast-one", "ascon-128")
    assert names(upload.implementation.sources) == ["other/e.c"]


def test_including_an_extension_header_needs_that_extension():
    upload = read({"main.c": "#include <ext/xascon.h>\n" + MAIN["main.c"]})
    assert upload.algorithm.implementations["mine"].extensions == ("xascon",)


@pytest.mark.parametrize(
    ("files", "claims", "message"),
    [
        ({"hash.cpp": ""}, None, "is not built here"),
        ({"notes.txt": ""}, None, "no .c, .S or .s file"),
        ({"a.c": "/* int main(void) {} */ int f(void);"}, None, "a program needs `main`"),
        ({"a.elf": RV64_ELF}, None, "not a linked 32-bit RISC-V program"),
        (MAIN, "ascon-128", "a function such as ascon_encrypt"),
        (lwc.package(), "ascon-80pq", "CRYPTO_KEYBYTES 16, and ascon-80pq takes 20"),
        (lwc.package(), "ascon-hash", "not that kind of algorithm"),
        (lwc.package() | {"opt/api.h": "#define CRYPTO_KEYBYTES N"}, None, "CRYPTO_KEYBYTES as a number"),
        (lwc.package("int f;"), None, "no source defines crypto_aead_encrypt"),
        (lwc.package() | {"avr/api.h": lwc.API}, None, "could be .*opt.*choose with `folder"),
        (MAIN | {"implementation.toml": "optimisation = "}, None, "implementation.toml: Invalid value"),
        (MAIN | {"implementation.toml": "flagz = []"}, None, "flags"),
        (MAIN | {"implementation.toml": 'sources = ["../x.c"]'}, None, "not in the upload"),
        (MAIN | {"implementation.toml": 'defines = { A = "a b" }'}, None, "not a number or one word"),
    ],
)
def test_a_refusal_names_the_cause(files, claims, message):
    with pytest.raises(InputError, match=message):
        read(files, claims)


@pytest.mark.parametrize("flag", ["-fplugin=x.so", "-Wl,-T,x", "@options", "-B.", "-include", "-w -wrapper"])
def test_compiler_options_come_from_an_allow_list(flag):
    with pytest.raises(InputError, match="is not allowed"):
        read(MAIN | {"implementation.toml": f'flags = ["{flag}"]'})
