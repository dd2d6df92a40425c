"""Reads uploaded firmware: a package in one of NIST's forms, code in ours, a program, or an ELF file."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from ibex_dse.catalog.built_in import Catalog
from ibex_dse.catalog.uploads import lwc, pqc, pqc_interface, pqc_own
from ibex_dse.catalog.uploads.c_directives import Directives
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_layout import API, Layout, find_layout, includes, mentions
from ibex_dse.catalog.uploads.firmware_manifest import MANIFEST, Manifest, read_manifest
from ibex_dse.domain.algorithm import Algorithm, Call, Implementation, Operation, ProgramKind, Size
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import either
from ibex_dse.domain.upload import Offer
from ibex_dse.domain.values import Scalar, Source

_RANK = 1_000_000  # never a core's default
# What Embench's build gives its sources by default.
_EMBENCH: dict[str, Scalar] = {"WARMUP_HEAT": 1, "GLOBAL_SCALE_FACTOR": 1, "CPU_MHZ": 1}
_MARKS_REGIONS = ("dse_region_begin", "pcount_enable", "pcount_reset")
_CHECKED_IF_EXPECTED = "unverified unless an expected output is given"


def read_firmware(
    catalog: Catalog, name: str, files: Files, sources: Mapping[str, Source], claims: str | None
) -> Offer:
    manifest = read_manifest(files)
    names_lwc = bool(lwc.named_in(files, list(files)))
    claimed = catalog.algorithms[claims] if claims else None
    may_be_pqc = claimed.kind in ("kem", "signature") if claimed else not names_lwc
    if may_be_pqc and (offer := _post_quantum(catalog, name, manifest, claimed, files, sources)):
        return offer
    layout = find_layout(files, manifest, as_package=names_lwc)
    if not layout.sources:
        if any(each.endswith((".cpp", ".cc")) for each in files) and not any(map(_is_elf, files.values())):
            raise InputError("C++ is not built here: upload C or assembly, or a linked ELF file", "files")
        if claims:
            raise InputError(f"only C or assembly sources can claim to be {claims}", "algorithm")
        return _prebuilt(name, manifest, files, sources)
    own = _implementation(name, manifest, layout, files, sources)
    if layout.api and names_lwc:
        offer = _package(own, claimed, layout, files, sources)
        if offer:
            return offer
        own = _implementation(name, manifest, find_layout(files, manifest, as_package=False), files, sources)
    if claimed:
        return _of_our_interface(own, claimed, files, layout)
    if not mentions(files, layout.files, "main"):
        package = f"an LWC package an {API} and {either(lwc.FUNCTIONS.values())}"
        package += ", a post-quantum one crypto_kem_keypair or crypto_sign_keypair"
        advice = f"a program needs `main`, {package}, and other code an algorithm to claim"
        raise InputError(f"nothing here says what to run: {advice}", "files")
    return Offer(summary=f"A program with main, {_CHECKED_IF_EXPECTED}", algorithm=_program(own, "source"))


def stated_claim(catalog: Catalog, files: Files) -> str | None:
    """The built-in algorithm that firmware says it is, though its owner claims none."""
    if lwc.named_in(files, list(files)):
        return None
    with suppress(InputError):  # reading the upload says what is wrong
        return pqc.stated_algorithm(catalog, files, read_manifest(files))
    return None


def _post_quantum(
    catalog: Catalog,
    name: str,
    manifest: Manifest,
    claimed: Algorithm | None,
    files: Files,
    sources: Mapping[str, Source],
) -> Offer | None:
    """None for other code, and for a program that merely calls such functions."""
    kind = pqc_interface.kind_of(files)
    if kind is None:
        return None
    whole = find_layout(files, manifest, as_package=False)
    has_main = not claimed and mentions(files, whole.sources, "main")
    try:
        layout = pqc.layout_of(files, manifest)
        if not layout.sources or (not claimed and pqc.is_a_program(files, whole)):
            return None
        own = _implementation(name, manifest, layout, files, sources)
        if claimed:
            return pqc.for_claim(own, claimed, kind, layout, files)
        offer = pqc_own.own_algorithm(catalog, own, kind, layout, files, sources)
    except InputError:
        if has_main:
            return None
        raise
    return _with_its_main(offer) if has_main else offer


def _with_its_main(offer: Offer) -> Offer:
    assert offer.algorithm
    (own,) = offer.algorithm.implementations.values()
    operations = offer.algorithm.operations | _program(own, "source").operations
    own = own.model_copy(update={"operations": tuple(operations)})
    both = offer.algorithm.model_copy(update={"operations": operations, "implementations": {own.name: own}})
    return Offer(summary=f"{offer.summary}; its main is the operation run", algorithm=both)


def _package(
    own: Implementation,
    claimed: Algorithm | None,
    layout: Layout,
    files: Files,
    sources: Mapping[str, Source],
) -> Offer | None:
    """None for a program that merely has an api.h."""
    nearest = sorted(layout.files, key=lambda name: PurePosixPath(name).parent != layout.folder)
    options = {name.upper(): each.default for name, each in own.options.items()}
    words = ["main", "fopen", *_MARKS_REGIONS, *lwc.FUNCTIONS.values()]

    def directives() -> Directives:
        return Directives(files, nearest, own.defines | options, words)

    reader = directives()
    may_have_main = [] if claimed else [name for name in layout.sources if mentions(files, [name], "main")]
    mains = [seen for name in may_have_main if "main" in (seen := reader.follow(name).words)]
    try:
        sizes = lwc.read_sizes(files, layout, directives())
    except InputError:
        # A main that opens files, as the one that writes the known answers does, cannot run here.
        if any("fopen" not in each for each in mains):
            return None
        raise
    own = lwc.as_lwc(own, layout, files, sources, sizes)
    if claimed:
        own = lwc.for_claim(own, claimed, layout)
        return Offer(summary=_lwc_summary(own, claimed.name), implementation=own)
    algorithm, summary = lwc.own_algorithm(own), _lwc_summary(own, None)
    mains = [each for each in mains if "fopen" not in each]
    if not mains:
        return Offer(summary=summary, algorithm=algorithm)

    functions = {lwc.FUNCTIONS[name] for name in sizes}
    naming = (name for name in layout.sources if any(mentions(files, [name], each) for each in functions))
    has_functions = any(not functions.isdisjoint(reader.follow(name).words) for name in naming)
    run = _program(own, "source").operations
    if has_functions and all(each.isdisjoint(_MARKS_REGIONS) for each in mains):
        operations, summary = algorithm.operations | run, f"{summary}; its main is the operation run"
    else:
        functions_too = f"its LWC functions are the operations {', '.join(sizes)}"
        operations = run | algorithm.operations
        summary = f"A program with main, {_CHECKED_IF_EXPECTED}" + f"; {functions_too}" * has_functions
    own = own.model_copy(update={"operations": tuple(operations)})
    both = algorithm.model_copy(update={"operations": operations, "implementations": {own.name: own}})
    return Offer(summary=summary, algorithm=both)


def _implementation(
    name: str, manifest: Manifest, layout: Layout, files: Files, sources: Mapping[str, Source]
) -> Implementation:
    included = includes(files, layout.files)
    implied = (
        match[1] for each in sorted(included) if (match := re.fullmatch(r"ext/([a-z][a-z0-9-]*)\.h", each))
    )
    is_embench = any(PurePosixPath(each).name == "beebsc.h" for each in layout.files)
    top = PurePosixPath(sources[layout.sources[0]].path.removesuffix(layout.sources[0]))
    headers = [each for each in layout.files if each not in layout.sources]
    folders = [layout.folder, PurePosixPath(), *(PurePosixPath(each).parent for each in layout.files)]
    return Implementation(
        **manifest.model_dump(include={"requires", "options", "flags", "optimisation", "compressed"}),
        defines=(_EMBENCH if is_embench else {}) | manifest.defines,
        name=name,
        help=manifest.help or "Uploaded.",
        operations=("run",),
        rank=_RANK,
        cycle_limit=manifest.cycle_limit,
        uploaded=True,
        listed=manifest.sources is not None,
        extensions=tuple(dict.fromkeys([*manifest.extensions, *implied])),
        sources=tuple(sources[each] for each in layout.sources),
        headers=tuple(sources[each] for each in headers if not _is_elf(files[each])),
        include_dirs=tuple(dict.fromkeys(str(top / folder) for folder in folders)),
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
    code = [name for name in layout.files if not name.endswith(".h")]
    first = next(iter(claimed.operations.values())).call.function
    if not any(mentions(files, code, each.call.function) for each in claimed.operations.values()):
        code = list(layout.files)
    operations = tuple(
        name
        for name, operation in claimed.operations.items()
        if operation.model
        and all(mentions(files, code, call.function) for call in operation.calls)
        and (not operation.window or mentions(files, code, operation.window))
    )
    if not operations:
        interface = "NIST's" if claimed.kind in ("kem", "signature") else "the LWC"
        wanted = f"an {API} and {interface} interface, or a function such as {first}"
        raise InputError(f"an implementation of {claimed.name} needs {wanted}", "algorithm")
    summary = f"An implementation of {claimed.name} ({', '.join(operations)}), checked against our model"
    return Offer(summary=summary, implementation=own.model_copy(update={"operations": operations}))


def _is_elf(content: bytes) -> bool:
    return content.startswith(b"\x7fELF")


def _prebuilt(name: str, manifest: Manifest, files: Files, sources: Mapping[str, Source]) -> Offer:
    found = [each for each, content in files.items() if _is_elf(content)]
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
