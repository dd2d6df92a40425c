"""Reads uploaded firmware: an LWC package, code with our own interface, a program, or an ELF file."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from ibex_dse.catalog.built_in import Catalog
from ibex_dse.catalog.uploads import lwc
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_layout import API, Layout, defines, find_layout, includes
from ibex_dse.catalog.uploads.firmware_manifest import MANIFEST, Manifest, read_manifest
from ibex_dse.domain.algorithm import Algorithm, Call, Implementation, Operation, ProgramKind, Size
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.upload import Offer
from ibex_dse.domain.values import Source

_RANK = 1_000_000  # never a core's default
_SIMPLE_SYSTEM = "examples/sw/simple_system/common/simple_system_common"
_ELF_MAGIC = b"\x7fELF"
_CHECKED_IF_EXPECTED = "unverified unless an expected output is given"


def read_firmware(
    catalog: Catalog, name: str, files: Files, sources: Mapping[str, Source], claims: str | None
) -> Offer:
    manifest = read_manifest(files)
    layout = find_layout(files, manifest)
    if not layout.sources:
        if claims:
            raise InputError(f"only C or assembly sources can claim to be {claims}", "algorithm")
        return _prebuilt(name, manifest, files, sources)
    own = _implementation(name, manifest, layout, files, sources)
    if layout.api:
        own = lwc.as_lwc(own, layout, files, sources)
        if claims:
            own = lwc.for_claim(own, catalog.algorithms[claims], files, layout)
            return Offer(summary=_lwc_summary(own, claims), implementation=own)
        return Offer(summary=_lwc_summary(own, None), algorithm=lwc.own_algorithm(own, files, layout))
    if claims:
        return _of_our_interface(own, catalog.algorithms[claims], files, layout)
    if not defines(files, layout.sources, "main"):
        advice = f"a program needs `main`, an LWC package its {API}, and other code an algorithm to claim"
        raise InputError(f"nothing here says what to run: {advice}", "files")
    return Offer(summary=f"A program with main, {_CHECKED_IF_EXPECTED}", algorithm=_program(own, "source"))


def _implementation(
    name: str, manifest: Manifest, layout: Layout, files: Files, sources: Mapping[str, Source]
) -> Implementation:
    included = includes(files, layout.files)
    implied = (
        match[1] for each in sorted(included) if (match := re.fullmatch(r"ext/([a-z][a-z0-9-]*)\.h", each))
    )
    own_names = {PurePosixPath(each).name for each in layout.files}
    support = PurePosixPath(_SIMPLE_SYSTEM).name
    borrows = f"{support}.h" in included and f"{support}.h" not in own_names
    top = PurePosixPath(sources[layout.sources[0]].path.removesuffix(layout.sources[0]))
    headers = [each for each in layout.files if each not in layout.sources]
    folders = [layout.folder, PurePosixPath(), *(PurePosixPath(each).parent for each in layout.files)]
    return Implementation(
        **manifest.model_dump(
            include={"requires", "defines", "options", "flags", "optimisation", "compressed"}
        ),
        name=name,
        help=manifest.help or "Uploaded.",
        operations=("run",),
        rank=_RANK,
        cycle_limit=manifest.cycle_limit,
        uploaded=True,
        listed=manifest.sources is not None,
        extensions=tuple(dict.fromkeys([*manifest.extensions, *implied])),
        sources=tuple(sources[each] for each in layout.sources),
        headers=tuple(sources[each] for each in headers if not files[each].startswith(_ELF_MAGIC)),
        include_dirs=tuple(dict.fromkeys(str(top / folder) for folder in folders)),
        ibex_sources=(f"{_SIMPLE_SYSTEM}.c",) if borrows else (),
    )


def _lwc_summary(own: Implementation, claims: str | None) -> str:
    checks = [f"our model of {claims}"] if claims else []
    if any(name in own.known_answers for name in own.operations):
        checks.append("its known-answer file")
    if own.reference:
        checks.append("its reference implementation")
    verdict = f"checked against {' and '.join(checks)}" if checks else _CHECKED_IF_EXPECTED
    if own.known_answers and not (claims or own.reference):
        verdict += "; inputs that the file lacks are unverified"
    return f"An LWC package ({', '.join(own.operations)}), {verdict}"


def _of_our_interface(own: Implementation, claimed: Algorithm, files: Files, layout: Layout) -> Offer:
    """The functions that the built-in implementations of the algorithm have."""
    operations = tuple(
        name
        for name, operation in claimed.operations.items()
        if operation.model
        and all(defines(files, layout.files, call.function) for call in operation.calls)
        and (not operation.window or defines(files, layout.files, operation.window))
    )
    if not operations:
        function = next(iter(claimed.operations.values())).call.function
        wanted = f"an {API} and the LWC interface, or a function such as {function}"
        raise InputError(f"an implementation of {claimed.name} needs {wanted}", "algorithm")
    summary = f"An implementation of {claimed.name} ({', '.join(operations)}), checked against our model"
    return Offer(summary=summary, implementation=own.model_copy(update={"operations": operations}))


def _prebuilt(name: str, manifest: Manifest, files: Files, sources: Mapping[str, Source]) -> Offer:
    found = [each for each, content in files.items() if content.startswith(_ELF_MAGIC)]
    if len(found) != 1:
        cause = f"it has {len(found)} ELF files" if found else "it has no .c, .S or .s file to build"
        raise InputError(f"firmware is C or assembly sources, or one ELF file, and {cause}", "files")
    header = files[found[0]]
    # 32 bits and little-endian; an executable for RISC-V.
    if header[4:6] != b"\x01\x01" or header[16:20] != b"\x02\x00\xf3\x00":
        raise InputError(f"{found[0]} is not a linked 32-bit RISC-V program", "files")
    if manifest.defines or manifest.options or manifest.flags:
        raise InputError(f"{MANIFEST}: a prebuilt program takes no defines, options or flags", "files")
    own = Implementation(
        name=name,
        help=manifest.help or "Uploaded.",
        operations=("run",),
        rank=_RANK,
        cycle_limit=manifest.cycle_limit,
        extensions=manifest.extensions,
        requires=manifest.requires,
        sources=(sources[found[0]],),
    )
    summary = f"A prebuilt program for Simple System, {_CHECKED_IF_EXPECTED}"
    return Offer(summary=summary, algorithm=_program(own, "elf"))


def _program(own: Implementation, kind: ProgramKind) -> Algorithm:
    run = Operation(
        help="The whole of main, or the regions that the program marks",
        call=Call(function="main"),
        program=kind,
        sizes={"message_bytes": Size(default=0)},
    )
    return Algorithm(
        name=own.name,
        family="uploads",
        title=own.name,
        help=own.help,
        kind="program",
        operations={"run": run},
        implementations={own.name: own},
    )
