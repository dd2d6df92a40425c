"""The process in which a slot runs its steps: one JSON line in, one out.

Apart from the worker, so that a step's own Python can be stopped, can crash, and can use a core to itself.
It lasts from step to step, and so do the libraries and netlists that it has loaded.
It begins by saying which tools it has, and says so again for an empty line.
"""

import gc
import json
import os
import select
import signal
import sys
import threading

from ibex_dse.domain.step import Step
from ibex_dse.flow import toolchain
from ibex_dse.flow.runner import NeedsMissing, execute
from ibex_dse.flow.step import ToolKilled
from ibex_dse.settings import Settings


def main() -> None:
    # Whatever a step prints must not get into the replies.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    threading.Thread(target=_end_with_worker, daemon=True).start()
    cancel = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: cancel.set())
    settings = Settings()
    print(json.dumps(_greeting()), file=replies)
    gc.freeze()  # what was imported stays, and need not be walked again and again
    for line in sys.stdin:
        if line == "\n":
            print(json.dumps(_greeting()), file=replies)
            continue
        try:
            reply = {
                "outcome": execute(Step.model_validate_json(line), settings, cancel).model_dump(mode="json")
            }
        except NeedsMissing as error:
            reply = {"again": {"cause": str(error), "lost_needs": error.keys}}
        except ToolKilled as error:
            reply = {"again": {"cause": str(error), "lost_needs": []}}
        print(json.dumps(reply), file=replies)
        if cancel.is_set():
            return


def _greeting() -> dict[str, object]:
    tools = toolchain.detect()
    memory = {kind: toolchain.definition(kind).memory_mb for kind in tools}
    factors = {kind: toolchain.definition(kind).time_factor for kind in tools}
    return {"tools": tools, "memory_mb": memory, "time_factors": factors}


def _end_with_worker() -> None:
    """However the worker dies, our input closes. Our tools then die with us: see `flow.process`."""
    watch = select.poll()
    watch.register(0, select.POLLHUP)
    watch.poll()
    os._exit(0)


if __name__ == "__main__":
    main()
