"""The committed Caddyfile in front of a real server, both as plain processes on loopback."""

import json
import ssl
from contextlib import closing, suppress

import httpx
import psutil
import pytest

from ibex_dse import assets
from ibex_dse.client import Client, InputError
from ibex_dse.client.connection import Connection
from tests.support.postgres import PATIENCE_SECONDS, free_port, wait_for
from tests.support.servers import PASSWORD, Deployment
from tests.support.service import CYCLES, LIBERTY, error

pytestmark = pytest.mark.slow


class Proxy:
    def __init__(self, server, name, host="localhost", **variables):
        self.port, folder = free_port(), server.folder / name
        self.url = f"https://{host}:{self.port}"
        self.root = folder / "caddy/pki/authorities/local/root.crt"
        environment = {
            "WEB_HOST": host,
            "PROXY_ADDRESS": "127.0.0.1",
            "PROXY_PORT": str(self.port),
            "PROXY_UPSTREAM": f"127.0.0.1:{server.port}",
            "XDG_DATA_HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
        }
        server.start(name, ["caddy", "run", "--config", assets.ROOT / "Caddyfile"], environment | variables)
        self.process, self._server, self._name = server.processes[name], server, name

    def browser(self, address="127.0.0.1"):
        trust = ssl.create_default_context(cafile=self.root)
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(
            base_url=f"{self.url}/api/v1",
            transport=transport,
            headers={"Origin": self.url},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )

    def ready(self):
        def answers():
            assert self.process.poll() is None, self._server.output(self._name)
            with suppress(OSError, httpx.TransportError), self.browser() as browser:
                return browser.get("/health").is_success

        wait_for(answers, "the proxy to answer")
        return self


@pytest.fixture(scope="module")
def server(tmp_path_factory, seed_cache):
    folder = tmp_path_factory.mktemp("tls")
    made = Deployment(folder, accounts=True, cache_dir=seed_cache(folder / "cache"), max_upload_size="48MiB")
    made.environment["FORWARDED_ALLOW_IPS"] = "*"  # as in the Compose file
    with closing(made):
        made.command("user", "add", "ada", "--role", "admin", text=PASSWORD)
        made.serve("--slots", "1")
        yield made


@pytest.fixture(scope="module")
def proxy(server):
    return Proxy(server, "proxy").ready()


def log_in(browser, password=PASSWORD, **headers):
    return browser.post("/session", json={"name": "ada", "password": password}, headers=headers)


@pytest.fixture(scope="module")
def ada(proxy):
    with proxy.browser() as browser:
        browser.headers["X-CSRF-Token"] = log_in(browser).json()["csrf_token"]
        yield browser


@pytest.fixture(scope="module")
def token(ada):
    return ada.post("/tokens", json={"name": "tests"}).json()["token"]


def test_the_proxy_listens_for_tls_alone_and_trusts_nothing_on_the_machine(proxy, server):
    sockets = psutil.Process(proxy.process.pid).net_connections("inet")
    listening = [each.laddr for each in sockets if not each.raddr]
    assert listening == [("127.0.0.1", proxy.port)]
    assert {each.raddr.ip for each in sockets if each.raddr} <= {"127.0.0.1"}
    assert "installing root certificate" not in server.output("proxy")
    assert httpx.get(f"http://127.0.0.1:{proxy.port}/api/v1/session", trust_env=False).status_code == 400


def test_the_session_cookie_is_secure_even_without_an_origin(proxy):
    with proxy.browser() as browser:
        del browser.headers["Origin"]
        assert {"Secure", "HttpOnly"} <= set(log_in(browser).headers["Set-Cookie"].split("; "))
        assert browser.get("/session").json()["user"]["name"] == "ada"


def test_another_origin_and_a_wrong_csrf_token_are_refused(ada):
    assert ada.post("/tokens", json={"name": "own page"}).status_code == 201
    for header, value in (("Origin", "https://other.example"), ("X-CSRF-Token", "wrong")):
        refused = ada.post("/tokens", json={"name": "other page"}, headers={header: value})
        assert error(refused, 403)["field"] == header


def test_logins_are_throttled_by_the_true_address_of_each_client(proxy):
    with proxy.browser("127.0.0.2") as guesser, proxy.browser("127.0.0.3") as owner:
        claims = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in range(6))
        assert [log_in(guesser, "wrong", **each).status_code for each in claims] == [401] * 5 + [429]
        assert log_in(owner).is_success


def test_a_large_upload_arrives_whole_and_one_too_large_gets_the_servers_refusal(ada):
    def add(name, mebibytes):
        content = b"/*" + b"padding\n" * (mebibytes * 2**17) + b"*/\n" + LIBERTY.read_bytes()
        files = {"liberty": ("cells.lib", content), "lef": LIBERTY.with_suffix(".lef").open("rb")}
        with files["lef"]:
            return len(content), ada.post("/technologies", data={"name": name}, files=files)

    size, added = add("large", 40)
    assert added.json()["technology"]["disk_bytes"] >= size
    assert "48 MiB" in error(add("larger", 50)[1], 413)["message"]


def test_the_client_follows_a_study_and_streams_its_export(proxy, token, ada, monkeypatch):
    monkeypatch.setenv("IBEX_DSE_CA_FILE", str(proxy.root))
    study = Client(proxy.url, token).submit({"sweep": CYCLES}).follow()
    assert study.url.startswith(proxy.url)
    assert study.points()["cycles"][0] > 0
    with ada.stream("GET", f"/studies/{study.id}/export.csv") as export:
        assert export.headers["Transfer-Encoding"] == "chunked"
        assert len(list(export.iter_lines())) == 2


def test_the_command_line_trusts_the_labs_certificate_only_when_told_to(proxy, server, token, monkeypatch):
    study = server.folder / "study.json"
    study.write_text(json.dumps({"sweep": CYCLES}))
    run = ("run", str(study), "--server", proxy.url, "--json")
    monkeypatch.setitem(server.environment, "IBEX_DSE_TOKEN", token)
    refused = server.command(*run, check=False)
    assert (refused.returncode, "IBEX_DSE_CA_FILE" in refused.stderr) == (2, True)
    monkeypatch.setitem(server.environment, "IBEX_DSE_CA_FILE", str(proxy.root))
    assert json.loads(server.command(*run).stdout)[0]["status"] == "done"


def test_an_ip_address_serves_as_the_host_and_a_lab_may_bring_its_own_certificate(server):
    first = Proxy(server, "by-address", "127.0.0.1").ready()
    (certificate,) = first.root.parents[3].glob("certificates/local/*/*.crt")
    second = Proxy(server, "own", "127.0.0.1", WEB_TLS=f"{certificate} {certificate.with_suffix('.key')}")
    second.root = first.root
    with second.ready().browser() as browser:
        assert log_in(browser).is_success


@pytest.mark.parametrize("content", [None, "not a certificate"])
def test_a_bad_ca_file_is_named(tmp_path, monkeypatch, content):
    if content:
        (tmp_path / "root.crt").write_text(content)
    monkeypatch.setenv("IBEX_DSE_CA_FILE", str(tmp_path / "root.crt"))
    with pytest.raises(InputError, match=r"cannot read a PEM certificate from .*root\.crt"):
        Client("https://localhost")


def test_an_address_without_a_scheme_is_plain_http_on_loopback_alone():
    for address in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
        assert Connection(address).url == f"http://{address}"
    for address in ("lab.example", "192.0.2.1:8443", "localhost.example"):
        assert Connection(address).url == f"https://{address}"
