"""The product's own processes, started as a user starts them: an embedded server, or a whole lab."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import psutil

from tests.support.postgres import PATIENCE_SECONDS, free_port, wait_for

COMMAND = str(Path(sys.executable).with_name("ibex-dse"))
PASSWORD = "a long enough password"


class Deployment:
    """Processes that share a home and settings. Each writes its output to `<name>.log` in `folder`."""

    def __init__(self, folder: Path, **settings: object) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if "IBEX_DSE_" not in name}
        chosen = {"home": folder / "home", "log_format": "json", "log_level": "info"}
        chosen |= {"technology_mirror": folder / "mirror"} | settings
        self.environment |= {f"IBEX_DSE_{name.upper()}": str(value) for name, value in chosen.items()}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", timeout=PATIENCE_SECONDS, trust_env=False)
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, argv: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *argv],
                env=self.environment | dict(environment or {}),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def command(self, *words: str, text: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [COMMAND, *words], env=self.environment, input=text, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stderr
        return done

    def serve(self, *options: str, within: Sequence[str] = ()) -> None:
        self.start("serve", [*within, COMMAND, "serve", "--port", str(self.port), *options])
        wait_for(self.health, "the server to answer")

    def health(self) -> dict[str, Any]:
        assert self.processes["serve"].poll() is None, self.output("serve")
        try:
            response = self.api.get("/health")
        except httpx.TransportError:
            return {}
        return dict(response.json()) if response.is_success else {}

    def kill(self, name: str, signal: int = 9) -> list[psutil.Process]:
        """Signals that process alone, and returns the descendants that it had."""
        process = self.processes.pop(name)
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal)
        process.wait(PATIENCE_SECONDS)
        return descendants

    def close(self) -> None:
        self.api.close()
        for name in reversed(list(self.processes)):
            with suppress(psutil.NoSuchProcess):
                self.kill(name, 15)

    def output(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text()

    def events(self) -> list[dict[str, Any]]:
        """The structured log of every process."""
        lines = (line for log in self.folder.glob("*.log") for line in log.read_text().splitlines())
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]

    def get(self, path: str, **query: Any) -> Any:
        return self.api.get(path, params=query).raise_for_status().json()

    def submit(self, **sweep: object) -> str:
        response = self.api.post("/studies", json={"sweep": sweep})
        assert response.status_code == 201, response.text
        return f"/studies/{response.json()['id']}"

    def finished(self, study: str, seconds: float = PATIENCE_SECONDS) -> list[dict[str, Any]]:
        wait_for(lambda: self.get(study)["status"] == "done", f"{study} to end", seconds)
        return list(self.get(f"{study}/points")["items"])


class Lab(Deployment):
    """The topology of docker-compose.yml as plain processes. `api` acts as the admin ada."""

    def __init__(self, folder: Path, database_url: str, **settings: object) -> None:
        self.redis_port = free_port()
        broker_url = f"redis://127.0.0.1:{self.redis_port}/0"
        super().__init__(folder, database_url=database_url, broker_url=broker_url, **settings)

    def open(self) -> None:
        self.start_redis()
        self.command("migrate")
        self.command("user", "add", "ada", "--role", "admin", text=PASSWORD)
        self.serve()
        session = self.api.post("/session", json={"name": "ada", "password": PASSWORD}).json()
        made = self.api.post(
            "/tokens", json={"name": "tests"}, headers={"X-CSRF-Token": session["csrf_token"]}
        )
        self.environment["IBEX_DSE_TOKEN"] = made.json()["token"]
        self.api.headers["Authorization"] = f"Bearer {made.json()['token']}"

    def start_redis(self) -> None:
        address = ["--bind", "127.0.0.1", "--port", str(self.redis_port)]
        self.start("redis", ["redis-server", *address, "--save", "", "--dir", str(self.folder)])

    def start_worker(self, name: str, within: Sequence[str] = (), **environment: str) -> None:
        before = {worker["id"] for worker in self.get("/queue")["workers"]}
        self.start(name, [*within, COMMAND, "worker", "--name", name, "--slots", "1"], environment)

        def registered() -> bool:
            assert self.processes[name].poll() is None, self.output(name)
            return any(w["name"] == name and w["id"] not in before for w in self.get("/queue")["workers"])

        wait_for(registered, f"{name} to register")


def running(processes: Sequence[psutil.Process]) -> list[psutil.Process]:
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive
