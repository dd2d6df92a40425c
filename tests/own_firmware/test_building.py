"""The compiler and the linker decide what an upload needs, and get what other builds would supply."""

import re

import pytest

from tests.support.uploads import DIGEST, HASH, flags, hash_of, printed, program

pytestmark = pytest.mark.slow

COPIES = hash_of("memcpy(out, in, n & 7);", "#include <string.h>")
GLUE = '#include "their_framework.h"\nconst struct entry entry = {"mine", crypto_hash};\n'
MEMCPY = "void *memcpy(void *to, const void *from, unsigned n) { *(int *)to = 0x01020304; return to; }"


def test_main_is_whatever_the_compiler_takes_for_it(measure):
    marked = "int main(int count __attribute__((unused)), char **words __attribute__((unused))) { return 0; }"
    assert measure({"main.c": marked}).status == "done"
    assert measure({"main.c": "#define ENTRY main\nint ENTRY(void) { return 0; }"}).status == "done"
    assert "`main' not defined" in measure({"main.c": "#if 0\nint main(void) { return 0; }\n#endif"}).error


def test_a_package_may_have_a_main_beside_its_functions(measure):
    files = hash_of("out[0] = out[1] = out[2] = out[3] = 7;")
    files["hash.c"] += "#include <stdio.h>\nint main(void) { putchar('!'); return 0; }"
    hashed, ran = measure(files, operation=["hash", "run"])
    assert (hashed.output_hex, printed(ran)) == ("07070707", "!")
    assert hashed.metrics["code_bytes"] < 30


def test_sources_that_the_call_does_not_need_are_left_out(measure):
    registers = "void enrol(void);\n__attribute__((constructor)) static void join(void) { enrol(); }"
    others = {
        "register.c": GLUE,
        "enrol.c": registers,
        "arm.S": "ldr r0, [r1]\n",
        "test_a.c": "int main(void) { return 1; }",
        "test_b.c": '#include "hash.c"\nint main(void) { return 2; }',
        "table.c": "1, 2, 3,",
    }
    needed = hash_of('static const char t[] = {\n#include "table.c"\n}; *out = t[n % 3];')
    report = measure(needed | others)
    named = re.findall(r"(?:: |; )(\w+\.[cS]):", flags(report)["source-left-out"])
    assert (report.error, sorted(named)) == (None, ["arm.S", "enrol.c", "register.c"])
    assert report.metrics == measure(needed | {"table.c": others["table.c"]}).metrics


def test_a_source_that_replaces_the_library_s_function_is_needed(measure):
    assert measure(COPIES | {"fast.c": MEMCPY}).output_hex == "04030201"
    assert "fast.c:1:" in measure(COPIES | {"fast.c": MEMCPY.replace("return to", "return too")}).error


def test_a_constructor_in_a_source_of_its_own_runs(measure):
    starts = "extern int value;\n__attribute__((constructor)) static void start(void) { value = 9; }"
    assert (
        measure(hash_of("*(int *)out = value;", "int value;") | {"start.c": starts}).output_hex == "09000000"
    )


def test_rival_definitions_are_not_guessed_at(measure):
    files = hash_of("permute();", "void permute(void);") | dict.fromkeys(
        ["a.c", "b.c"], "void permute(void) {}"
    )
    assert "2 sources define `permute` (a.c, b.c)" in measure(files).error
    assert measure(files | {"implementation.toml": 'sources = ["hash.c", "b.c"]'}).status == "done"


def test_a_name_with_spaces_is_kept_whole(measure):
    error = measure({"my prog (1).c": "int main(void) { return x; }"}).error
    assert "failed: my prog (1).c:1:" in error


def test_an_assertion_links_costs_little_and_names_its_line(measure):
    files = hash_of("assert(n < 40);", "#include <assert.h>")
    holds, fails = measure(files, workload={"message_bytes": [39, 40]})
    assert holds.metrics["memory_bytes"] < 120
    assert fails.error.startswith("hash.c:2: the assertion `n < 40` failed")


@pytest.mark.parametrize("call", ["abort();", "raise(SIGABRT);"])
def test_an_abort_fails_the_point(measure, call):
    assert "called abort" in measure(program(call, "#include <signal.h>\n#include <stdlib.h>")).error


def test_the_c_library_has_a_clock_streams_and_random_bytes(measure):
    headers = "".join(f"#include <{name}.h>\n" for name in ("fcntl", "stdio", "stdlib", "time", "unistd"))
    body = r"""
        clock_t before = clock(); __asm__ volatile(".rept 2000; nop; .endr"); long ticks = clock() - before;
        unsigned random = 0; read(open("/dev/urandom", O_RDONLY), &random, 4); srand(time(NULL));
        write(1, "ok ", 3); printf("%ld %d %d", ticks / 1000, random != 0, fopen("absent", "r") == NULL);"""
    assert printed(measure(program(body, headers))) == "ok 2 1 1"


def test_the_reference_has_the_firmware_s_type_sizes(measure):
    body = """out[0] = sizeof(long); out[1] = sizeof(void *); out[2] = (char)-1 > 0;
        out[3] = *(volatile char *)calloc(9, 1);"""
    files = hash_of(body, "#include <stdlib.h>") | {"register.c": GLUE}
    report = measure({f"{folder}/{name}": text for folder in ("opt", "ref") for name, text in files.items()})
    assert (report.error, report.verification, report.output_hex) == (None, "model", "04040100")


def test_a_claim_gets_the_sizes_of_its_api_h(measure):
    files = {"api.h": "#define CRYPTO_BYTES 64", "hash.c": f"{HASH} {{ return 0; }}"}
    report = measure(files, claims="ascon-xof128")
    assert (report.output_bytes, report.workload_variant) == (64, "64 B output")
    assert "from byte 0 of 64" in report.error
    with pytest.raises(ValueError, match=r"has output_bytes 64 in its api\.h, and the workload has 32"):
        measure(files, claims="ascon-xof128", workload={"output_bytes": 32})


INTEGERS = """
#include <stdio.h>
#include "crypto_int8.h"
#include "crypto_int64.h"
#include "crypto_uint16.h"
#include "crypto_uint32.h"
#include "crypto_uint64.h"
#include "crypto_verify_16.h"
#define SAME(a, b) if ((a) != (b)) printf("%s of %s\\n", #a, name)
#define CHECK(T, bits) for (int i = 0; i < 7; i++) for (int j = 0; j < 7; j++) { \\
  const char *name = #T; const T top = (T)1 << (bits - 1), values[] = {0, 1, 37, -1, -6, top, ~top}; \\
  T x = values[i], y = values[j]; unsigned char bytes[8]; \\
  SAME(T##_smaller_mask(x, y), (T)-(x < y)); SAME(T##_leq_01(x, y), x <= y); \\
  SAME(T##_equal_01(x, y), x == y); \\
  SAME(T##_min(x, y), x < y ? x : y); SAME(T##_max(x, y), x < y ? y : x); SAME(T##_nonzero_01(x), x != 0); \\
  SAME(T##_shrmod(x, y), (T)(x >> (y & (bits - 1)))); SAME(T##_bitmod_01(x, y), x >> (y & (bits - 1)) & 1); \\
  SAME(T##_shlmod(x, y), (T)((uint64_t)x << (y & (bits - 1)))); \\
  if ((T)-1 < 0) SAME(T##_positive_01(x), x > 0); \\
  SAME(T##_bottomzeros_num(x), x ? __builtin_ctzll(x) : bits); \\
  T##_store_bigendian(bytes, x); SAME(T##_load_bigendian(bytes), x); SAME(bytes[bits / 8 - 1], (x & 255)); \\
  T##_store(bytes, x); SAME(T##_load(bytes), x); SAME(bytes[0], (x & 255)); }
int main(void) {
  CHECK(crypto_int8, 8) CHECK(crypto_int64, 64) CHECK(crypto_uint16, 16) CHECK(crypto_uint32, 32)
  CHECK(crypto_uint64, 64)
  const unsigned char a[16] = {1}, b[16] = {1, [15] = 128};
  printf("%d %d", crypto_verify_16(a, a), crypto_verify_16(a, b));
}"""


def test_supercop_s_integer_headers_compute_what_their_names_say(measure):
    assert printed(measure({"main.c": INTEGERS})) == "0 -1"


def test_nist_s_framework_lists_a_function_under_any_name(measure):
    listed = '#include "lwc_crypto_hash.h"\nint mine();\nhash_ctx lwc_hash_ctx = {"a", "b", 4, mine};'
    code = hash_of("*(int *)out = 5;")["hash.c"].replace("crypto_hash", "mine")
    report = measure(DIGEST | {"lwc_crypto_hash.c": listed, "mine.c": code})
    assert (report.output_hex, list(report.breakdowns["memory_bytes_by_symbol"])) == ("05000000", ["mine"])


def test_a_reference_must_undo_its_own_encryption(measure):
    broken = PADDED | {"encrypt.c": PADDED["encrypt.c"].replace("return 0;", "return -1;")}
    both = {f"{folder}/{name}": text for folder in ("opt", "ref") for name, text in broken.items()}
    assert "cannot decrypt its own ciphertext" in measure(both, operation="decrypt").error


def test_supercop_s_names_for_a_hash(measure):
    source = f"""#include "crypto_hash.h"
        #include "crypto_uint32.h"
        #define helper CRYPTO_NAMESPACE(helper)
        CRYPTO_ALIGN(8) crypto_uint32 helper = crypto_hash_BYTES;
        {HASH} {{ crypto_uint32_store(out, helper); return 0; }}"""
    assert measure(DIGEST | {"hash.c": source}).output_hex == "04000000"


def test_supercop_s_building_blocks_get_their_own_names(measure):
    def block(name, value):
        source = f"""#include "crypto_hashblocks.h"
            int CRYPTO_NAMESPACE(value) = {value};
            int crypto_hashblocks(unsigned char *state, const unsigned char *in, unsigned long long n) {{
              *state = CRYPTO_NAMESPACE(value) + crypto_hashblocks_STATEBYTES; return 0; }}"""
        folder = f"crypto_hashblocks/{name}/ref"
        return {f"{folder}/api.h": "#define CRYPTO_STATEBYTES 16\n", f"{folder}/blocks.c": source}

    body = "crypto_hashblocks_a(out, in, n); crypto_hashblocks_b(out + 1, in, n);"
    body += "out[2] = out[3] = crypto_hashblocks_a_STATEBYTES;"
    caller = hash_of(body, '#include "crypto_hashblocks_a.h"\n#include "crypto_hashblocks_b.h"')
    both = {f"{folder}/{name}": text for folder in ("opt", "ref") for name, text in caller.items()}
    report = measure(both | block("a", 1) | block("b", 2))
    assert (report.error, report.verification, report.output_hex) == (None, "model", "11121010")
    assert "as crypto_hashblocks/b/ref" in measure(caller | block("a", 1)).error


# It pads to four bytes, and sends its secret message number in the clear.
PADDED = {
    "api.h": "#define CRYPTO_KEYBYTES 1\n#define CRYPTO_NSECBYTES 2\n"
    "#define CRYPTO_NPUBBYTES 1\n#define CRYPTO_ABYTES 6\n",
    "encrypt.c": """#include <string.h>
    #include "crypto_aead.h"
    typedef unsigned char byte;
    typedef unsigned long long size;
    int crypto_aead_encrypt(byte *c, size *clen, const byte *m, size mlen, const byte *ad, size adlen,
                            const byte *nsec, const byte *npub, const byte *k) {
      const int padding = 4 - mlen % 4;
      memcpy(c, nsec, crypto_aead_NSECBYTES); memcpy(c + 2, m, mlen); memset(c + 2 + mlen, padding, padding);
      *clen = 2 + mlen + padding;
      return crypto_aead_KEYBYTES + crypto_aead_NPUBBYTES + crypto_aead_ABYTES - 8;
    }
    int crypto_aead_decrypt(byte *m, size *mlen, byte *nsec, const byte *c, size clen, const byte *ad,
                            size adlen, const byte *npub, const byte *k) {
      memcpy(nsec, c, 2); memcpy(m, c + 2, clen - 2);
      *mlen = clen - 2 - c[clen - 1];
      return 0;
    }""",
}


def test_abytes_is_a_maximum_and_a_secret_number_is_given(measure):
    both = {f"{folder}/{name}": text for folder in ("opt", "ref") for name, text in PADDED.items()}
    for files, verification in ((PADDED, "unverified"), (both, "model")):
        report = measure(files, workload={"message": "aabbcc"})
        assert (report.error, report.verification, report.output_hex) == (None, verification, "0001aabbcc01")
    reports = measure(both, operation="decrypt", workload={"message_bytes": [3, 4]})
    assert [(report.verification, len(report.output_hex)) for report in reports] == [
        ("model", 6),
        ("model", 8),
    ]
    given = {"message": "0001aabbcc01"}
    assert "give `message_bytes` as 3" in measure(PADDED, operation="decrypt", workload=given).error
    assert measure(PADDED, operation="decrypt", workload=given | {"message_bytes": 3}).output_hex == "aabbcc"


def test_known_answers_may_have_tags_shorter_than_abytes(measure):
    answers = "Count = 1\nKey = 00\nNonce = 00\nPT = 07\nAD = \nCT = 000107030303\n"
    files = PADDED | {"LWC_AEAD_KAT_8_8.txt": answers}
    report = measure(files, workload={"message_bytes": 1})
    assert (report.error, report.verification) == (None, "known-answer")
