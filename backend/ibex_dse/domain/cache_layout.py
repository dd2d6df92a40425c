"""Where the step cache keeps things. The flow writes there, and the API serves logs and artifacts from it."""

from dataclasses import dataclass
from pathlib import Path

MANIFEST = "entry.json"


@dataclass(frozen=True)
class CacheLayout:
    root: Path

    @property
    def entries(self) -> Path:
        return self.root / "entries"

    def entry(self, key: str) -> Path:
        """The step's files. Its manifest's modification time is its last use."""
        return self.entries / key

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    def log(self, key: str) -> Path:
        """Grows while the step runs, and outlives a failure."""
        return self.logs / f"{key}.log"

    @property
    def lock(self) -> Path:
        """See `cache_lock`."""
        return self.root / "lock"

    def search_start(self, key: str) -> Path:
        """What the search with this key started from, so that it takes the same course when run again."""
        return self.root / "searches" / f"{key}.json"

    @property
    def work(self) -> Path:
        """The folders of running steps, each named KEY or KEY.SOMETHING."""
        return self.root / "work"
