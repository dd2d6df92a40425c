import itertools

import pytest

from ibex_dse.catalog.uploads import local


@pytest.fixture
def home(settings, tmp_path):
    return settings.model_copy(update={"home": tmp_path / "home"})


@pytest.fixture
def write(tmp_path):
    """`write({name: text or bytes})` gives a new folder named `mine`."""
    numbers = itertools.count()

    def run(files):
        folder = tmp_path / f"upload-{next(numbers)}" / "mine"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return run


@pytest.fixture
def measure(home, write, evaluate):
    """Uploads files, or what is at a path, and gives the reports of one sweep over them."""

    def run(files, claims=None, **sweep):
        upload = local.add_paths(home, [write(files) if isinstance(files, dict) else files], claims=claims)
        names = {"algorithm": upload.claims or upload.id, "implementation": upload.id}
        points = evaluate(check=False, settings=home, **{"measure": "cycles", **names, **sweep})
        return points[0].report if len(points) == 1 else [point.report for point in points]

    return run
