"""A real server under a cap on its memory, which is watched while it works on a request."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import httpx

from tests.support.servers import Deployment

CAP_BYTES = 4 * 10**9
PEAK_MIB = 600


class CappedServer(Deployment):
    """It has no worker, so nothing is simulated."""

    def __init__(self, folder):
        super().__init__(folder, library_max_mb=8)  # with which a library may take little memory
        self.database_file = folder / "home" / "ibex-dse.sqlite"
        self.open()

    def open(self):
        self.serve("--slots", "0", within=["prlimit", f"--as={CAP_BYTES}"])

    def ask(self, method, path, meanwhile=None, **request):
        """The reply, once it is certain that the server stayed small, and that it answered `/health`.

        `meanwhile` is called again and again until the reply comes."""
        Path(f"/proc/{self.processes['serve'].pid}/clear_refs").write_text("5")  # resets the peak
        with ThreadPoolExecutor(1) as pool, httpx.Client(trust_env=False, timeout=60) as other:
            reply = pool.submit(self.api.request, method, path, timeout=600, **request)
            while True:
                assert other.get(f"{self.url}/health").status_code == 200
                if reply.done():
                    break
                if meanwhile:
                    meanwhile()
                wait([reply], timeout=0.2)
        assert self.peak_mib() < PEAK_MIB
        return reply.result()

    def refusal(self, method, path, **request):
        reply = self.ask(method, path, **request)
        assert reply.status_code in (400, 413, 422), reply.text[:1000]
        assert len(reply.content) < 20_000
        return reply.json()["error"]["message"]

    def peak_mib(self):
        status = Path(f"/proc/{self.processes['serve'].pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) // 1024

    def scalar(self, query):
        with closing(sqlite3.connect(self.database_file)) as database:
            return database.execute(query).fetchone()[0]
