"""A PostgreSQL cluster of our own, on a free loopback port."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import psycopg

T = TypeVar("T")

PATIENCE_SECONDS = 300


def wait_for(found: Callable[[], T | None], what: str, seconds: float = PATIENCE_SECONDS) -> T:
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Postgres:
    def __init__(self) -> None:
        found = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
        assert found, "PostgreSQL is not installed: run `make setup-test`"
        self._programs = Path(found).parent
        roomy = Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free > 4 * 2**30
        self._folder = Path(
            tempfile.mkdtemp(prefix="ibex-dse-postgres-", dir="/dev/shm" if roomy else "/tmp")
        )
        self._launch = ["setpriv", "--pdeathsig", "QUIT"]
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self._launch += ["--reuid", "65534", "--regid", "65534", "--clear-groups"]
            os.chown(self._folder, 65534, 65534)
        self._port = free_port()
        self._url = f"postgresql://lab@127.0.0.1:{self._port}/postgres"
        options = ["-D", "data", "-U", "lab", "--auth", "trust", "-E", "UTF8", "--locale", "C", "--no-sync"]
        subprocess.run(
            [*self._launch, self._programs / "initdb", *options],
            cwd=self._folder,
            check=True,
            capture_output=True,
        )
        self.start()

    def start(self) -> None:
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", "", "-F"]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                [*self._launch, self._programs / "postgres", *options],
                cwd=self._folder,
                stdout=log,
                stderr=log,
            )
        wait_for(self._answers, "PostgreSQL to start")

    def crash(self) -> None:
        """Ends every connection at once, and leaves the next start to recover from the log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def close(self) -> None:
        self.crash()
        shutil.rmtree(self._folder)

    def new_database(self) -> str:
        """The URL of an empty schema, which serves as well as a database and is 300 files fewer."""
        name = f"lab_{secrets.token_hex(4)}"
        with psycopg.connect(self._url, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self._url}?options=-csearch_path%3D{name}"

    def _answers(self) -> bool:
        assert self._process.poll() is None, (self._folder / "log").read_text()
        try:
            psycopg.connect(self._url).close()
        except psycopg.OperationalError:
            return False
        return True
