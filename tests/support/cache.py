"""Cache entries for tests that run no tool."""

from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.step import Step
from ibex_dse.flow import cache
from ibex_dse.flow.step import Built


def put_entry(settings, key, files):
    """Publishes `files`, a mapping of names to bytes, as the whole entry of the step with this key."""
    layout = CacheLayout(settings.cache)
    step = Step(kind="made-up", key=key, title="", spec={}, tools={})
    with cache.workspace(layout, key) as (folder, _):
        for name, content in files.items():
            (folder / name).write_bytes(content)
        return cache.publish(layout, step, Built(folder, {}, {}, 0.0)).folder
