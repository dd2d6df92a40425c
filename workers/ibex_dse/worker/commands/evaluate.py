"""`ibex-dse eval`: one sweep, from flags."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study_file import validate_study
from ibex_dse.domain.text import decode_text
from ibex_dse.worker.commands.data_files import (
    ExpectedFileOption,
    MessageFileOption,
    SaveOutputOption,
    from_raw_file,
    save_outputs,
)
from ibex_dse.worker.commands.output import (
    CsvOption,
    JobsOption,
    JsonOption,
    check_destination,
    check_file,
    finish,
)
from ibex_dse.worker.commands.own import ExtensionOption, FirmwareOption, take_extensions, take_firmware
from ibex_dse.worker.commands.progress import measure

_CORE, _FIRMWARE, _WORKLOAD, _SILICON = "Core", "Firmware", "Workload", "Technology"
_LAYOUT = "Layout, with --measure layout"


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, metavar=metavar, show_default=False)


def _bytes(text: str) -> Any:
    return _option(_WORKLOAD, f"{text}, or @FILE for a file of hex.", metavar="HEX")


def _size(text: str) -> Any:
    return _option(_WORKLOAD, text, metavar="N")


def evaluate(
    algorithm: Annotated[str | None, _option(_FIRMWARE, "See `ibex-dse catalog`.")] = None,
    impl: Annotated[str | None, _option(_FIRMWARE, "A name, or all. Default: the first that runs.")] = None,
    option: Annotated[list[str] | None, _option(_FIRMWARE, "Its own options.", metavar="NAME=VALUE")] = None,
    optimisation: Annotated[str | None, _option(_FIRMWARE, "O0, O1, O2, O3 or Os.")] = None,
    compressed: Annotated[bool | None, _option(_FIRMWARE, "Compressed instructions.")] = None,
    core: Annotated[str, _option(_CORE, "A preset. Default: small.")] = "small",
    ext: Annotated[list[str] | None, _option(_CORE, "The core's extensions, such as zbkb,xascon.")] = None,
    changes: Annotated[
        list[str] | None, _option(_CORE, "A parameter.", "--set", metavar="NAME=VALUE")
    ] = None,
    operation: Annotated[str | None, _option(_WORKLOAD, "Such as encrypt, decrypt or hash.")] = None,
    workload: Annotated[str | None, _option(_WORKLOAD, "zigbee or ipv6.")] = None,
    ad_bytes: Annotated[str | None, _size("Length of the associated data.")] = None,
    message_bytes: Annotated[str | None, _size("Length of the message, without its tag.")] = None,
    key_bytes: Annotated[str | None, _size("Length of the key.")] = None,
    nonce_bytes: Annotated[str | None, _size("Length of the nonce.")] = None,
    tweak_bytes: Annotated[str | None, _size("Length of the tweak.")] = None,
    tag_bytes: Annotated[str | None, _size("Length of the tag.")] = None,
    output_bytes: Annotated[str | None, _size("Length of an extendable output.")] = None,
    rounds: Annotated[str | None, _size("Rounds, where the operation has a choice.")] = None,
    key: Annotated[str | None, _bytes("The key")] = None,
    nonce: Annotated[str | None, _bytes("The nonce, IV or first counter block")] = None,
    tweak: Annotated[str | None, _bytes("The tweak")] = None,
    ad: Annotated[str | None, _bytes("The associated data")] = None,
    message: Annotated[str | None, _bytes("The message; to decrypt, ciphertext then tag")] = None,
    message_file: MessageFileOption = None,
    expected: Annotated[str | None, _bytes("Fail unless this is the output")] = None,
    expected_file: ExpectedFileOption = None,
    save_output: SaveOutputOption = None,
    fill: Annotated[str | None, _option(_WORKLOAD, "Inputs that are not given: random or zero.")] = None,
    seed: Annotated[str | None, _size("Seed of the random inputs.")] = None,
    alignment: Annotated[str | None, _size("Bytes past a word boundary, 0 to 3.")] = None,
    timing_check: Annotated[int | None, _size("Run N more inputs, to see if the cycles vary.")] = None,
    tech: Annotated[str | None, _option(_SILICON, "A technology. Default: osu018, unless set.")] = None,
    clock_mhz: Annotated[str | None, _option(_SILICON, "Default: the technology's.", metavar="F")] = None,
    strategy: Annotated[str | None, _option(_SILICON, "area or speed.")] = None,
    clock_gating: Annotated[bool | None, _option(_SILICON, "Insert clock gates.")] = None,
    repeats: Annotated[int | None, _option(_SILICON, "Perturbed syntheses, to show the noise.")] = None,
    sram_kib: Annotated[str | None, _option(_SILICON, "Size of each memory. Default: 16.")] = None,
    memory_energy: Annotated[str | None, _option(_SILICON, "A name, or READ,WRITE in fJ per bit.")] = None,
    what: Annotated[str | None, _option(_SILICON, "Default: cycles,area,energy.", "--measure")] = None,
    firmware: FirmwareOption = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
    csv: CsvOption = None,
    jobs: JobsOption = None,
    utilisation: Annotated[str | None, _option(_LAYOUT, "Percent of the rows.", metavar="P")] = None,
    effort: Annotated[str | None, _option(_LAYOUT, "global or detailed routing. Default: global.")] = None,
    layout_seed: Annotated[str | None, _option(_LAYOUT, "Gives another layout.", metavar="N")] = None,
    fmax_search: Annotated[bool | None, _option(_LAYOUT, "Tighten the clock until timing fails.")] = None,
) -> None:
    """Measure one point, with no server. Values with commas between them sweep an axis."""
    check_destination(as_json, csv)
    if save_output:
        check_file(save_output, "--save-output")
    message = from_raw_file(message_file, message, "--message")
    expected = from_raw_file(expected_file, expected, "--expected")
    ext = [*(ext or ()), *(upload.id for upload in take_extensions(extension))]
    if upload := take_firmware(firmware, algorithm):
        algorithm = upload.claims if upload.implementation else upload.id
        impl = f"{upload.id},{impl}" if impl else upload.id
    if not algorithm:
        raise InputError("name an algorithm from `ibex-dse catalog`, or give --firmware", "--algorithm")
    sizes = _axes(
        ad_bytes=ad_bytes,
        message_bytes=message_bytes,
        key_bytes=key_bytes,
        nonce_bytes=nonce_bytes,
        tweak_bytes=tweak_bytes,
        tag_bytes=tag_bytes,
        output_bytes=output_bytes,
        rounds=rounds,
        fill=fill,
        seed=seed,
    )
    given = {"key": key, "nonce": nonce, "tweak": tweak, "ad": ad, "message": message, "expected": expected}
    data = {name: _hex(name, text) for name, text in given.items() if text is not None}
    sweep: dict[str, Any] = _axes(
        core=core,
        algorithm=algorithm,
        implementation=impl,
        optimisation=optimisation,
        operation=operation,
        alignment=alignment,
        technology=tech,
        clock_mhz=clock_mhz,
        strategy=strategy,
        sram_kib=sram_kib,
        utilisation=utilisation,
        effort=effort,
        layout_seed=layout_seed,
        measure=what,
    )
    sweep |= {
        "extensions": [",".join(ext)],
        "set": _assignments(changes, "--set"),
        "options": _assignments(option, "--option"),
        "workload": [
            {"preset": name, **sizes, **data} for name in (_split(workload) if workload else [None])
        ],
        "compressed": compressed,
        "clock_gating": clock_gating,
        "timing_check": timing_check,
        "repeats": repeats,
        "fmax_search": fmax_search,
        "memory_energy": _memory_energy(memory_energy) if memory_energy else None,
    }
    try:
        study = validate_study({"name": "eval", "sweep": {k: v for k, v in sweep.items() if v is not None}})
        reports = measure(study, jobs)
    except InputError as error:
        raise InputError(error.message, _flag(error.field, data)) from None
    if save_output:
        save_outputs(reports, save_output)
    finish(study.name, reports, as_json, csv)


def _split(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _axes(**flags: str | None) -> dict[str, Any]:
    return {name: _split(text) for name, text in flags.items() if text is not None}


def _assignments(items: list[str] | None, flag: str) -> dict[str, list[str]]:
    """`A=1,2` sweeps A, and `A=1,B=2` sets both."""
    values: dict[str, list[str]] = {}
    for item in (part for each in items or () for part in re.split(r",(?=[^,=]+=)", each)):
        name, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"expected NAME=VALUE, not {item!r}", flag)
        values.setdefault(name.strip(), []).extend(_split(value))
    return values


def _hex(name: str, text: str) -> str:
    if not text.startswith("@"):
        return text
    try:
        return decode_text(Path(text[1:]).expanduser().read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {text[1:]}: {error.strerror}", f"--{name}") from None


def _memory_energy(text: str) -> Any:
    if figures := re.fullmatch(r"\s*([\d.eE+-]+)\s*,\s*([\d.eE+-]+)\s*", text):
        return {"read_fj_per_bit": figures[1], "write_fj_per_bit": figures[2]}
    return _split(text)


def _flag(field: str | None, given: dict[str, str]) -> str | None:
    """The flag behind a field of the study, such as `sweep.0.workload.key_bytes`."""
    names = [part for part in (field or "").split(".") if part and part != "sweep" and not part.isdigit()]
    if not names:
        return None
    name = names[-1] if names[0] == "workload" else names[0]
    name = name.removesuffix("_bytes") if name.removesuffix("_bytes") in given else name
    short = {"implementation": "impl", "extensions": "ext", "technology": "tech", "options": "option"}
    return "--" + short.get(name, name).replace("_", "-")
