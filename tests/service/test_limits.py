"""Small requests that could take much memory or time, sent to a real server under a cap on its memory."""

import gzip
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.capped import PEAK_MIB, CappedServer
from tests.support.service import LIBERTY

pytestmark = pytest.mark.slow

MIB = 2**20
JSON = {"Content-Type": "application/json"}
SWEEP = '[[sweep]]\nalgorithm = "ascon-128"\n'
DOTTED_KEY = "a" + ".a" * 40_000 + " = 1\n"
MAIN = b"int main(void) { return 0; }\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(CappedServer(tmp_path_factory.mktemp("capped"))) as capped:
        yield capped


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return target.getvalue()


def archive(changes, **how):
    return zipped({"archive.json": '{"format": 1}', "study.toml": SWEEP, "points.jsonl": ""} | changes, **how)


def sweep(**axes):
    return json.dumps({"sweep": {"algorithm": "ascon-128", **axes}}, separators=(",", ":"))


def numbered(template, count):
    return "".join(template.format(number) for number in range(count))


STUDIES = {
    "1.3 million bad sizes": (
        lambda: sweep(workload={"message_bytes": [-1] * 1_300_000}),
        "1,000,000 values",
    ),
    "fewer bad sizes": (lambda: sweep(workload={"message_bytes": [-1] * 990_000}), "at least 0, not -1"),
    "a dotted key": (lambda: DOTTED_KEY, "16 parts"),
    "a quoted dotted key": (lambda: "x = {" + '"\\"" . ' * 40_000 + "a = 1}", "16 parts"),
    "a dotted table": (lambda: "[" + "'a'." * 40_000 + "a]", "16 parts"),
    "many tables": (lambda: numbered("[a{}.b.c]\n", 200_000), "150,000 tables"),
    "many workloads": (lambda: sweep(workload=[{}] * 400_000), "150,000 tables"),
    "many bad extensions": (lambda: sweep(extensions=[[0] * 900_000]), "100 extensions"),
    "many parameters": (lambda: sweep(set={f"p{n}": [1, 2] for n in range(100_000)}), "100 keys"),
    "ranges in many sweeps": (
        lambda: (SWEEP + "layout_seed = {start = 1, stop = 100000}\n") * 1000,
        "ranges",
    ),
    "deep lists": (lambda: "a = " + "[" * 500_000, "not valid TOML"),
    "a long key": (lambda: sweep(set={"k" * MIB: None}), "200 characters"),
    "a long number": (lambda: SWEEP + "repeats = 0x" + "f" * MIB, "1,000 characters"),
    "a long parameter": (lambda: SWEEP + "set = { WaitStates = 0x" + "f" * MIB + " }", "1,000 characters"),
    "scattered hex": (lambda: sweep(workload={"message": "00 " * 300_000}), "262144"),
}


@pytest.mark.parametrize("case", STUDIES)
def test_a_study_past_a_limit_is_refused(server, case):
    body, cause = STUDIES[case]
    assert cause in server.refusal("POST", "/studies", content=body())


def understated(content):
    """A zip whose last member says that it has 16 bytes."""
    size = content.rindex(b"PK\x01\x02") + 24
    return content[:size] + (16).to_bytes(4, "little") + content[size + 4 :]


ARCHIVES = {
    "20 million bad sizes": (
        lambda: archive({"study.toml": SWEEP + "workload.message_bytes = [" + "-1," * 20_000_000 + "]"}),
        "study.toml is larger",
    ),
    "5 million bad sizes": (
        lambda: archive({"study.toml": SWEEP + "workload.message_bytes = [" + "-1," * 5_000_000 + "]"}),
        "1,000,000 values",
    ),
    "a long index": (lambda: archive({"archive.json": "[" + "{}," * 10 * MIB}), "archive.json is larger"),
    "a long line": (lambda: archive({"points.jsonl": '{"flags":[' + "{}," * 10 * MIB}), "longer than"),
    "many bad flags": (
        lambda: archive({"points.jsonl": '{"flags":[' + "{}," * MIB + "{}]}"}),
        "100,000 values",
    ),
    "an understated size": (
        lambda: understated(archive({"uploads/x": bytes(64 * MIB)})),
        "not a readable zip",
    ),
    "bzip2": (lambda: archive({}, compression=zipfile.ZIP_BZIP2), "Deflate"),
    "many entries": (lambda: archive(dict.fromkeys(map(str, range(50_001)), "")), "50,000 entries"),
}


@pytest.mark.parametrize("case", ARCHIVES)
def test_an_archive_past_a_limit_is_refused(server, case):
    content, cause = ARCHIVES[case]
    assert cause in server.refusal("POST", "/studies/import", files={"file": ("a.zip", content())})


def upload(files):
    return {"files": {"files": ("mine.zip", zipped(files))}}


SOURCES = {
    "CRLF lines": lambda: MAIN + b"\r\n" * 28 * MIB,
    "UTF-16 lines": lambda: (MAIN.decode() + "\r\n" * 14 * MIB).encode("utf-16"),
    "one string of escapes": lambda: MAIN + b'char *s = "' + b"\\n" * 16 * MIB + b'";',
}


@pytest.mark.parametrize("case", SOURCES)
def test_a_small_zip_of_a_long_source_is_stored(server, case):
    stored = server.ask("POST", "/uploads", **upload({"main.c": SOURCES[case]()}))
    assert stored.status_code == 201, stored.text
    assert server.api.delete("/uploads/mine").status_code == 204


UPLOADS = {
    "a dotted key in firmware": (lambda: {"main.c": MAIN, "implementation.toml": DOTTED_KEY}, "16 parts"),
    "a dotted key in an extension": (lambda: {"extension.toml": DOTTED_KEY}, "16 parts"),
    "a long manifest": (lambda: {"extension.toml": "registers = [" + "-1," * 5 * MIB + "]"}, "256 KiB"),
    "many includes": (lambda: {"main.c": numbered("#include <{}>\n", 500_000)}, "10,000 different files"),
    "blank lines in api.h": (
        lambda: {"api.h": "\n" * MIB, "a.c": "int crypto_hash(void) {}"},
        "must define CRYPTO_BYTES",
    ),
    "many options": (
        lambda: {
            "main.c": MAIN,
            "implementation.toml": numbered("options.o{} = {{default = 1, help = ''}}\n", 101),
        },
        "at most 100",
    ),
}


@pytest.mark.parametrize("case", UPLOADS)
def test_an_upload_past_a_limit_is_refused(server, case):
    files, cause = UPLOADS[case]
    assert cause in server.refusal("POST", "/uploads", **upload(files()))


def test_a_list_of_bad_ids_gets_one_complaint(server):
    body = {"point_ids": [-1] * 100_000, "among": [-1] * 100_000}
    problems = server.ask("POST", "/exports", json=body).json()["error"]["problems"]
    assert sorted(each["field"] for each in problems) == ["among.0", "point_ids.0"]


def test_a_body_of_many_keys_gets_one_complaint(server):
    body = dict.fromkeys(map(str, range(300_000)), 0)
    assert "100 keys" in server.refusal("POST", "/session", content=json.dumps(body), headers=JSON)


def test_a_library_that_describes_too_much_is_refused(server):
    liberty = gzip.compress(b"library(x){" + b"a(){}" * 1_500_000 + b"}")
    files = {"liberty": ("a.lib.gz", liberty)}
    assert "MiB of memory" in server.refusal("POST", "/technologies", data={"name": "lab"}, files=files)


def test_physical_settings_with_a_dotted_key_are_refused(server):
    files = {"liberty": ("a.lib", LIBERTY.read_bytes()), "physical": ("a.toml", DOTTED_KEY.encode())}
    assert "16 parts" in server.refusal("POST", "/technologies", data={"name": "lab"}, files=files)


def test_a_form_of_many_fields_is_refused(server):
    fields = {f"f{number}": "x" for number in range(101)}
    assert "100" in server.refusal("POST", "/technologies", data=fields, files={"liberty": ("a.lib", b"")})


def test_large_requests_take_turns(server):
    """Each of them takes about 60 MiB."""
    body = sweep(workload=[{}] * 30_000, core=0)
    with ThreadPoolExecutor(24) as pool:
        others = [pool.submit(server.api.post, "/studies/preview", content=body) for _ in range(24)]
        assert "expected text" in server.refusal("POST", "/studies/preview", content=body)
    assert [each.result().status_code for each in others] == [422] * 24
    assert server.peak_mib() < PEAK_MIB
