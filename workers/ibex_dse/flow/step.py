"""What a step is, and what it is given to work with."""

import os
import re
import shlex
import shutil
import signal
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

from ibex_dse import assets
from ibex_dse.domain.checksums import file_sha256
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.values import Frozen, Source
from ibex_dse.flow.process import Limits, run_process
from ibex_dse.flow.sandbox import MAX_LOG_BYTES, MAX_PROCESSES, Sandbox
from ibex_dse.flow.tools import Tool
from ibex_dse.settings import Settings

S = TypeVar("S", bound=Frozen)
R = TypeVar("R", bound=Frozen)

_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "VERILATOR_ROOT")
_CAUSE_LINES = 6
_TAIL_BYTES = 256 * 1024


@dataclass(frozen=True)
class Built:
    """A finished step: its folder, and what it was given and gave."""

    folder: Path
    spec_data: dict[str, Any]
    result_data: dict[str, Any]
    seconds: float
    untrusted: bool = False
    """Made from an upload, directly or through a step that it needed."""

    def spec(self, shape: type[S]) -> S:
        return shape.model_validate(self.spec_data)

    def result(self, shape: type[R]) -> R:
        return shape.model_validate(self.result_data)


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    """The end of what the tool wrote to the log."""


@dataclass(frozen=True)
class Context:
    folder: Path
    """Kept in the cache, under another path."""
    scratch: Path
    """Removed afterwards. Its path has no character that `make` or Tcl would trip over."""
    needs: Mapping[str, Built]
    settings: Settings
    limits: Limits
    log_file: IO[bytes]
    sandbox: Sandbox | None = None

    def log(self, text: str) -> None:
        self.log_file.write(f"{text.rstrip()}\n".encode())

    def path(self, source: Source) -> Path:
        """Where a source is on this machine, once its content is known to be what was planned."""
        roots = {"assets": assets.ROOT, "store": self.settings.store, "system": Path("/")}
        path = roots[source.root] / source.path
        if not path.is_file():
            raise StepError(f"{source.path} is missing on this worker")
        if file_sha256(path) != source.sha256:
            raise StepError(f"{source.path} has changed since this point was planned: submit it again")
        return path

    def copy(self, sources: Iterable[Source], folder: Path) -> list[Path]:
        """Copies sources under `folder`, so that a tool can read nothing that the key does not hash."""
        copies = []
        for source in sources:
            copy = folder / source.path.lstrip("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copies.append(Path(shutil.copyfile(self.path(source), copy)))
        return copies

    def run(
        self,
        argv: Sequence[str | Path],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        stdout: Path | None = None,
        check: bool = True,
        name: str | None = None,
    ) -> Finished:
        """Runs a tool in `scratch`, with a bare environment plus `env`. Its output goes to the log."""
        words = [str(word) for word in argv]
        self.log(f"$ {shlex.join(words)}")
        start = self.log_file.seek(0, os.SEEK_END)
        bare = {key: os.environ[key] for key in _PASSED_ON if key in os.environ}
        bare |= {"HOME": str(self.scratch), "TMPDIR": str(self.scratch), "LC_ALL": "C.UTF-8"}
        with ExitStack() as stack:
            out = stack.enter_context(stdout.open("wb")) if stdout else self.log_file
            status = self._start(words, cwd or self.scratch, {**bare, **(env or {})}, out)
        end = self.log_file.seek(0, os.SEEK_END)
        self.log_file.seek(max(start, end - _TAIL_BYTES))
        finished = Finished(status, self.log_file.read().decode(errors="replace"))
        name = name or Path(words[0]).name
        if status == -signal.SIGKILL:
            raise ToolKilled(f"{name} was killed from outside, perhaps for lack of memory")
        if check and status != 0:
            raise StepError(f"{name} failed: {_cause(finished).replace(f'{self.scratch}/', '')}")
        return finished

    def _start(self, argv: list[str], cwd: Path, env: Mapping[str, str], out: IO[bytes]) -> int:
        sandbox = self.sandbox
        if sandbox is None:
            return run_process(argv, cwd, env, out, self.log_file, self.limits)

        def watch(processes: int, ended: bool = False) -> None:
            if processes > MAX_PROCESSES:
                raise StepError(f"stopped at the limit of {MAX_PROCESSES} processes")
            if self.log_file.seek(0, os.SEEK_END) > MAX_LOG_BYTES:
                raise StepError(f"stopped at the output limit of {MAX_LOG_BYTES // 2**20} MB of log")
            sandbox.check_output(ended=ended)

        try:
            status = run_process(sandbox.command(argv, cwd), cwd, env, out, self.log_file, self.limits, watch)
            watch(0, ended=True)
        finally:
            self.log_file.truncate(min(self.log_file.seek(0, os.SEEK_END), MAX_LOG_BYTES))
        # Bubblewrap reports a signal as a shell does.
        return 128 - status if 128 < status < 128 + signal.NSIG else status


class ToolKilled(StepError):
    """Says nothing about the step's inputs, so another attempt may succeed."""


@dataclass(frozen=True)
class StepDefinition(Generic[S, R]):
    """The key of a step also hashes the Python modules that its own imports, directly or not."""

    spec: type[S]
    result: type[R]
    run: Callable[[S, Context], R]
    tools: tuple[Tool, ...] = ()
    files: tuple[Path, ...] = ()
    """Scripts, sources and folders of them that the step always reads."""
    memory_mb: int = 256
    """What the step usually needs, so that a worker starts no more than it can hold."""
    time_factor: int = 1
    """How many times the usual time limit it may take."""


def _cause(finished: Finished) -> str:
    lines = [line.strip()[:400] for line in finished.output.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"\berror\b|undefined reference|No space left", line, re.I)]
    ending = f"signal {-finished.status}" if finished.status < 0 else f"exit status {finished.status}"
    return "\n".join(errors[:_CAUSE_LINES] or [*lines[-_CAUSE_LINES:], f"({ending})"])
