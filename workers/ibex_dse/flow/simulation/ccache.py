"""The compiler cache. It only saves time, so a machine without it gets the same results."""

import shutil

from ibex_dse.flow.step import Context


def ccache_prefix() -> list[str]:
    return ["ccache"] if shutil.which("ccache") else []


def ccache_environment(context: Context) -> dict[str, str]:
    return {
        "CCACHE_DIR": str(context.settings.cache / "ccache"),
        "CCACHE_MAXSIZE": "500M",
        "CCACHE_BASEDIR": str(context.scratch),
        "CCACHE_NOHASHDIR": "1",
        # Every header has only just been copied or generated, and none changes during a build.
        "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime",
    }
