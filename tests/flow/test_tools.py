import pytest

from ibex_dse.flow import tools


def killed_at_first(folder, times, how="kill -s KILL $$"):
    """A tool whose first probes die."""
    script = f'echo >> "$0"; [ "$(wc -l < "$0")" -gt {times} ] || {how}; echo 1.2'
    return tools.program("flaky", "", "", "sh", "-c", script, str(folder / "calls"))


@pytest.mark.parametrize("how", ["kill -s KILL $$", "exit 137"])
def test_a_probe_that_is_killed_is_tried_again(tmp_path, how):
    assert tools.version(killed_at_first(tmp_path, 2, how)) == "1.2"


def test_a_tool_that_gave_no_version_is_asked_again_later(tmp_path, monkeypatch):
    tool = killed_at_first(tmp_path, 3)
    monkeypatch.setattr(tools, "MISSING_SECONDS", 1000)
    assert [tools.version(tool), tools.version(tool)] == [None, None]
    monkeypatch.setattr(tools, "MISSING_SECONDS", 0)
    assert [tools.version(tool), tools.version(tool)] == ["1.2", "1.2"]
    assert (tmp_path / "calls").read_text() == "\n" * 4
