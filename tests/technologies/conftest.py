import pytest

from ibex_dse.settings import Settings


@pytest.fixture
def home(tmp_path):
    """Settings with an empty home, and a mirror with nothing in it, so that no test can reach a network."""
    return Settings(home=tmp_path / "home", technology_mirror=str(tmp_path / "mirror"))


@pytest.fixture
def stored(home):
    """`stored()` lists every file that the home holds, but for locks."""
    return lambda: sorted(p.name for p in home.root.rglob("*") if p.is_file() and p.suffix != ".lock")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="cells.lib"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save
