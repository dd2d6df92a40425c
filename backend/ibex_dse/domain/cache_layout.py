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

    def log(self, key: str) -> Path:
        """Grows while the step runs, and outlives both a failure and pruning."""
        return self.root / "logs" / f"{key}.log"

    def lock(self, key: str) -> Path:
        """Held exclusively while the entry is built or removed, and shared while a step reads it."""
        return self.root / "locks" / key

    def work(self, key: str) -> Path:
        return self.root / "work" / key
