"""Runs one step, or finds it in the cache."""

import errno
import shutil
import threading
import time
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path

from ibex_dse.domain import cache_lock
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.step import Outcome, Step
from ibex_dse.flow import cache, toolchain
from ibex_dse.flow.minimums import too_old
from ibex_dse.flow.process import Cancelled, Limits
from ibex_dse.flow.sandbox import Sandbox, names_an_upload, sandbox_problem
from ibex_dse.flow.step import Built, Context, ToolKilled
from ibex_dse.settings import Settings

_NEARLY_FULL_BYTES = 1024 * 1024


class NeedsMissing(Exception):
    """Entries that the step reads were pruned or damaged. Build them again first."""

    def __init__(self, keys: list[str]) -> None:
        super().__init__(f"{len(keys)} of the step's inputs are not in the cache")
        self.keys = keys


def execute(step: Step, settings: Settings, cancel: threading.Event | None = None) -> Outcome:
    """Raises `NeedsMissing` and `ToolKilled`, after which the step may run again; the rest is the outcome."""
    layout = CacheLayout(settings.cache)
    try:
        if built := cache.load(layout, step.key):
            return _done(built, cached=True)
        seconds = settings.step_timeout_seconds * toolchain.definition(step.kind).time_factor
        limits = Limits(seconds, settings.step_memory_mb, cancel or threading.Event())
        with cache_lock.holder(layout) as holder:
            cache.lock(holder, step.key, limits)
            if built := cache.load(layout, step.key):
                return _done(built, cached=True)
            fresh = Limits(limits.seconds, limits.memory_mb, limits.cancel)
            for key in step.needs.values():
                cache.lock(holder, key, fresh, shared=True)
            return _done(_build(step, settings, layout, fresh), cached=False)
    except Cancelled:
        return Outcome(status="cancelled")
    except (NeedsMissing, ToolKilled):
        raise
    except Exception as error:
        return Outcome(status="failed", error=_explain(error, layout, step))


def _done(built: Built, *, cached: bool) -> Outcome:
    return Outcome(status="done", result=built.result_data, cached=cached, seconds=built.seconds)


def _build(step: Step, settings: Settings, layout: CacheLayout, limits: Limits) -> Built:
    if toolchain.step_versions(step.kind) != step.tools:
        raise StepError(f"this machine's tools for the {step.kind} step are not those it was planned with")
    if problems := too_old(step.tools):
        raise StepError(" ".join(problems))
    definition = toolchain.definition(step.kind)
    with ExitStack() as stack:
        needs = {role: built for role, key in step.needs.items() if (built := cache.load(layout, key))}
        if len(needs) < len(step.needs):
            raise NeedsMissing([key for role, key in step.needs.items() if role not in needs])
        log = layout.log(step.key)
        log.parent.mkdir(parents=True, exist_ok=True)
        log.unlink(missing_ok=True)
        log_file = stack.enter_context(log.open("a+b", buffering=0))
        folder, scratch = stack.enter_context(cache.workspace(layout, step.key))
        untrusted = names_an_upload(step.spec) or any(each.untrusted for each in needs.values())
        readable = (*definition.files, *(each.folder for each in needs.values()))
        sandbox = _sandbox(settings, (folder, scratch), readable) if untrusted else None
        context = Context(folder, scratch, needs, settings, limits, log_file, sandbox)
        context.log(
            f"# {step.kind}: " + ", ".join(f"{tool} {version}" for tool, version in step.tools.items())
        )
        if untrusted:
            context.log("# Tools run in the sandbox." if sandbox else f"# No sandbox: {sandbox_problem()}")
        try:
            result = definition.run(definition.spec.model_validate(step.spec), context)
        except StepError:
            _raise_if_full(context)
            raise
        # A tool may end well although its output was cut short.
        _raise_if_full(context)
        seconds = round(time.monotonic() - limits.started, 3)
        built = Built(folder, step.spec, result.model_dump(mode="json"), seconds, untrusted)
        return cache.publish(layout, step, built)


def _sandbox(settings: Settings, writable: tuple[Path, ...], readable: tuple[Path, ...]) -> Sandbox | None:
    """No upload runs without it, unless a user alone on their machine has asked for that."""
    if problem := sandbox_problem():
        if not settings.may_run_unconfined:
            raise StepError(f"uploads cannot run on this worker: {problem}")
        return None
    return Sandbox(writable, readable, hidden=(settings.root, settings.cache))


def _raise_if_full(context: Context) -> None:
    for folder in (context.folder, context.scratch):
        if shutil.disk_usage(folder).free < _NEARLY_FULL_BYTES:
            raise OSError(errno.ENOSPC, "No space left on device")


def _explain(error: Exception, layout: CacheLayout, step: Step) -> str:
    """The cause for the user, which also ends the step's log."""
    detail = ""
    if isinstance(error, StepError):
        cause = str(error)
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause = f"the disk is full ({error.strerror}): free some space, then retry"
    else:
        cause = f"the {step.kind} step broke with {type(error).__name__}: {error}"
        detail = "".join(traceback.format_exception(error))
    with suppress(OSError), layout.log(step.key).open("a", encoding="utf-8") as log:
        log.write(f"{detail}Failed: {cause}\n")
    return cause
