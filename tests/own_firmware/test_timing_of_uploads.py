"""The timing check on uploads: tag checks, programs and their input, and a prebuilt file."""

import pytest

from tests.own_firmware.test_programs import prebuilt
from tests.support import lwc

pytestmark = pytest.mark.slow

EARLY_EXIT = "return memcmp(tag, c + *mlen, CRYPTO_ABYTES) ? -1 : 0;"
WHOLE = """unsigned difference = 0;
  for (int i = 0; i < CRYPTO_ABYTES; i++) difference |= tag[i] ^ c[*mlen + i];
  if (difference) memset(m, 0, *mlen);
  return difference ? -1 : 0;"""
BY_HALVES = """uint64_t given[2], own[2];
  memcpy(given, c + *mlen, 16), memcpy(own, tag, 16);
  if (*(volatile uint64_t *)given != own[0]) return -1;
  return *(volatile uint64_t *)(given + 1) != own[1] ? -1 : 0;"""
COUNTS = """#include "dse.h"
static volatile unsigned char secret = 77;
int main(void) {
  unsigned n = dse_input_bytes ? dse_input[0] : secret;
  dse_region_begin();
  for (volatile unsigned i = 0; i < n; i++) {}
  dse_region_end();
  return 0;
}"""
PASSWORD = """#include <stdio.h>
#include <string.h>
int main(void) {
  char given[8];
  for (int i = 0; i < 8; i++) given[i] = getchar();
  if (given[0] == (char)0xff) for (;;) {}
  return memcmp(given, "password", 8);
}"""


def codes(report):
    assert report.error is None
    return [flag.code for flag in report.flags if flag.code.startswith("timing")]


def decryption(measure, check, **package):
    assert EARLY_EXIT in lwc.CIPHER
    files = lwc.package(
        lwc.CIPHER.replace(EARLY_EXIT, check), **({"kat": False, "reference": False} | package)
    )
    claims = None if package else "ascon-128"
    return measure(files, claims, operation="decrypt", workload={"message_bytes": 1}, timing_check=1)


def test_an_early_exit_from_a_tag_check_is_named(measure):
    report = decryption(measure, "if (memcmp(tag, c + *mlen, 16)) return memset(m, 0, *mlen), -1; return 0;")
    assert codes(report) == ["timing-leak", "timing-varies"]
    evidence = report.timing_evidence
    assert (evidence.cycles.varies, evidence.refused_cycles.varies) == (False, True)
    by_words, finding = evidence.findings
    for each in (by_words, finding):
        assert (each.kind, each.function, each.secrets) == ("branch", "memcmp", ("key",))
    assert [each.function for each in evidence.tag_verdicts] == ["crypto_aead_decrypt"]
    line = next(number for number, text in enumerate(lwc.CIPHER.splitlines(), 1) if EARLY_EXIT in text)
    assert [str(place) for place in finding.called_from] == [f"crypto_aead_decrypt (encrypt.c:{line})"]


def test_an_exit_after_half_a_tag_is_named(measure):
    assert "timing-leak" in codes(decryption(measure, BY_HALVES))


@pytest.mark.parametrize("package", [{}, {"kat": True}], ids=["model", "known answers alone"])
def test_the_verdict_of_a_tag_check_is_public(measure, package):
    report = decryption(measure, WHOLE, **package)
    assert codes(report) == ["timing-no-dependence"]
    evidence = report.timing_evidence
    assert evidence.tag_verdicts
    assert evidence.refused_cycles.min > evidence.cycles.max


def test_the_time_of_a_decryption_may_follow_its_ciphertext(measure):
    report = decryption(measure, "for (volatile int i = c[0]; i--;) {}\n" + WHOLE)
    assert codes(report) == ["timing-no-dependence"]


def test_a_tag_check_whose_differences_cancel_is_reported(measure):
    report = decryption(measure, WHOLE.replace("difference |=", "difference ^="))
    assert codes(report) == ["timing-no-dependence"]
    assert (report.flags[0].code, report.timing_evidence.forgeries_accepted) == (
        "forgery-accepted",
        ("every bit of the tag inverted",),
    )


def test_a_program_without_input_gets_no_verdict(measure):
    without, given = measure({"main.c": COUNTS}, workload=[{}, {"message": "05"}], timing_check=2)
    assert codes(without) == ["timing-no-verdict"]
    assert "the program has no input" in without.flags[-1].message
    assert codes(given) == ["timing-leak", "timing-varies"]
    assert {(each.file, each.line) for each in given.timing_evidence.findings} == {("main.c", 6)}


def test_a_program_may_refuse_the_other_inputs(measure):
    report = measure({"main.c": PASSWORD}, workload={"message": b"password".hex()}, timing_check=1)
    assert codes(report) == ["timing-leak", "timing-varies"]
    evidence = report.timing_evidence
    assert {finding.function for finding in evidence.findings} == {"main", "memcmp"}
    assert evidence.unfinished == 1


def test_what_comes_before_a_restart_of_the_count_is_left_out(measure):
    source = """#include "dse.h"
        volatile char table[256];
        __attribute__((noipa)) int early(void) { return table[dse_input[0]]; }
        __attribute__((noipa)) int late(void) { return table[dse_input[0]]; }
        __attribute__((noipa)) int restarts(void) { __asm__ volatile("csrw mcycle, zero");
          return late() + 1; }
        int main(void) { early(); return restarts() - 1; }"""
    report = measure({"main.c": source}, workload={"message": "05"}, timing_check=1)
    assert [finding.function for finding in report.timing_evidence.findings] == ["late"]
    tree = [(node.function, node.depth, node.calls) for node in report.call_tree]
    assert tree == [("main", 0, 0), ("restarts", 1, 0), ("late", 2, 1)]
    assert report.breakdowns["inclusive_cycles_by_function"]["main"] == report.metrics["cycles"]


def test_the_input_of_a_prebuilt_program_is_followed(measure, tmp_path):
    source = "volatile char table[256];\nint main(void) { return table[*(unsigned char *)0x1B0004]; }"
    report = measure(prebuilt(tmp_path, source, "-g"), workload={"message": "05"}, timing_check=1)
    (finding,) = report.timing_evidence.findings
    assert (finding.kind, finding.place, finding.secrets) == ("load", "main (hello.c:2)", ("input",))


@pytest.mark.parametrize("build", ["-O2", "-flto", "prebuilt"])
def test_a_function_in_a_header_is_named_with_that_header(measure, tmp_path, build):
    header = """volatile char table[256];
        __attribute__((noipa)) int look_up(int index) { return table[index]; }"""
    source = '#include "table.h"\nint main(void) { return look_up(*(unsigned char *)0x1B0004); }'
    check = {"workload": {"message": "05"}, "timing_check": 1}
    if build == "prebuilt":
        (tmp_path / "table.h").write_text(header)
        report = measure(prebuilt(tmp_path, source, "-g"), **check)
    else:
        source = '#include "dse.h"\n' + source.replace("*(unsigned char *)0x1B0004", "dse_input[0]")
        report = measure({"main.c": source, "table.h": header}, flags=build.replace("-O2", ""), **check)
    assert [finding.place for finding in report.timing_evidence.findings] == ["look_up (table.h:2)"]
