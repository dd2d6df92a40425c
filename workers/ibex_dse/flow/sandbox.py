"""Confines the tools of a step that reads an upload, with bubblewrap.

A confined tool has no network and no environment of ours. It sees the toolchain, the steps that its step
needs, and its own two folders, which are all that it can write.
"""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ibex_dse.domain.errors import StepError

UPLOADS = "uploads/"
"""Where uploads lie in the store."""

MAX_PROCESSES = 64
MAX_OUTPUT_BYTES = 2**30
MAX_LOG_BYTES = 16 * 2**20
_MAX_FILES = 50_000

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")

_APPARMOR_LIMIT = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_ADVICE = (
    "AppArmor limits user namespaces on this machine, as it does by default since Ubuntu 24.04. "
    "To allow them to bubblewrap alone, run this on the host: "
    "`echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' "
    "| sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser --replace /etc/apparmor.d/bwrap`"
)


def names_an_upload(spec: object) -> bool:
    """Whether any `Source` in a step's spec is an uploaded file."""
    if isinstance(spec, dict):
        uploaded = spec.get("root") == "store" and str(spec.get("path")).startswith(UPLOADS)
        return uploaded or any(map(names_an_upload, spec.values()))
    return isinstance(spec, list) and any(map(names_an_upload, spec))


@dataclass(frozen=True)
class Sandbox:
    writable: tuple[Path, ...]
    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    """Our own state, which stays out of sight even if it lies inside the toolchain's folders."""
    programs: tuple[Path, ...] = ()
    """The installations of tools that are not on PATH."""
    shared_memory: Path | None = None
    """A folder inside a writable one, to stand for /dev/shm."""

    def command(self, argv: Sequence[str], cwd: Path) -> list[str]:
        own = installation(argv[0]) if "/" not in argv[0] else []
        toolchain = [*map(Path, _SYSTEM), Path(sys.prefix), Path(sys.base_prefix), *own, *self.programs]
        hidden = [path for path in self.hidden if path.is_dir() and any(map(path.is_relative_to, toolchain))]
        return [
            *("bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"),
            *("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
            *(("--bind", str(self.shared_memory), "/dev/shm") if self.shared_memory else ()),
            *_mounts("--ro-bind-try", toolchain),
            *(word for path in hidden for word in ("--tmpfs", str(path))),
            *_mounts("--ro-bind-try", self.readable),
            *_mounts("--bind", self.writable),
            *(word for path in (*hidden, "/") for word in ("--remount-ro", str(path))),
            *("--chdir", str(cwd), "--setenv", "CCACHE_DISABLE", "1", "--"),
            *("prlimit", f"--nproc={MAX_PROCESSES}", f"--fsize={MAX_OUTPUT_BYTES}", "--core=0", "--", *argv),
        ]

    def check_output(self, *, ended: bool) -> None:
        """Once a tool has ended we read its files unconfined, so none may be a link to ours, or a pipe."""
        size = 0
        for count, (path, facts) in enumerate(self._written(), start=1):
            size += facts.st_size
            if size >= MAX_OUTPUT_BYTES or count > _MAX_FILES:
                limit = f"{MAX_OUTPUT_BYTES // 2**20} MB in {_MAX_FILES:,} files"
                raise StepError(f"stopped at the output limit of {limit}")
            if ended and not (stat.S_ISREG(facts.st_mode) or stat.S_ISDIR(facts.st_mode)):
                raise StepError(f"a tool left {path.name}, which is a link or a device and not a file")

    def _written(self) -> Iterator[tuple[Path, os.stat_result]]:
        def refuse(error: OSError) -> None:
            if isinstance(error, PermissionError):
                raise StepError("a tool left a folder that cannot be read")

        for top in self.writable:
            for folder, folders, files in os.walk(top, onerror=refuse):
                for path in (Path(folder, name) for name in (*folders, *files)):
                    try:
                        yield path, path.lstat()
                    except FileNotFoundError:
                        continue
                    except OSError as error:
                        raise StepError(f"a tool left a file that cannot be read: {error.strerror}") from None


_has_worked = threading.Event()


def sandbox_problem() -> str | None:
    """Why tools cannot be confined on this machine, if they cannot.

    Only success is remembered: a trial may have been killed, and a cause may be cured while we run.
    """
    if _has_worked.is_set():
        return None
    if problem := _try_sandbox():
        return problem
    _has_worked.set()
    return None


def _try_sandbox() -> str | None:
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (sudo apt-get install bubblewrap)"
    with tempfile.TemporaryDirectory() as inside, tempfile.NamedTemporaryFile() as outside:
        trial = ["sh", "-c", 'echo > written && test ! -e "$0"', outside.name]
        command = Sandbox((Path(inside),)).command(trial, Path(inside))
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode == 0:
        return None
    if done.returncode < 0 or done.returncode > 128:  # bubblewrap reports its child's signal as a shell does
        return "the trial of bubblewrap was killed"
    problem = f"bubblewrap cannot confine a tool here: {done.stderr.strip() or 'outside files stay visible'}"
    if _APPARMOR_LIMIT.is_file() and _APPARMOR_LIMIT.read_text().strip() == "1":
        return f"{problem}. {_APPARMOR_ADVICE}"
    return problem


def _mounts(option: str, paths: Iterable[Path]) -> Iterator[str]:
    """Each under the name that we know it by and under its real one, since tools resolve links."""
    for path in dict.fromkeys(name for each in paths for name in (each, each.resolve())):
        yield from (option, str(path), str(path))


def installation(program: str) -> list[Path]:
    """The prefix of a tool that was installed outside /usr, unless that would show the user's home."""
    found = shutil.which(program)
    if found is None:
        return []
    named, folder = Path(found), Path(found).resolve().parent
    prefix = folder.parent if folder.name == "bin" else folder
    private = any(each.is_relative_to(prefix) for each in (Path.home(), Path.home() / ".local"))
    wanted = [named] if private else [prefix] if named.is_relative_to(prefix) else [prefix, named]
    return [path for path in wanted if not any(map(path.is_relative_to, _SYSTEM))]
