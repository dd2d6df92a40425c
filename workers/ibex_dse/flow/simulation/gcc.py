"""Compiles, links and disassembles firmware with the RISC-V toolchain."""

import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import pythondata_cpu_ibex

from ibex_dse import assets
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.values import Scalar, Source
from ibex_dse.flow.simulation.ccache import ccache_environment, ccache_prefix
from ibex_dse.flow.step import Context
from ibex_dse.flow.tools import PICOLIBC_HEADERS

GCC = "riscv64-unknown-elf-gcc"
OBJDUMP = "riscv64-unknown-elf-objdump"

SUPPORT = tuple(
    assets.asset(f"firmware/{name}") for name in ("include", "runtime", "harness", "adapters", "conventions")
)
SYSTEM = "firmware/runtime/system.c"
STRINGS = "firmware/runtime/string.S"
_CAUSE_LINES = 8
GENERATED = "generated"
LINKER_SCRIPT = "firmware/runtime/link.ld"

NO_LINK_TIME = "-fno-lto"
# With DWARF 5, binutils 2.40 names the wrong file for a function in a header, in the linker's errors too.
_DEBUGGING = "-gdwarf-4"

# Ever more of the passes that move work across a marker.
_SINKING = ("-fno-tree-sink",)
_EXPRESSIONS = (*_SINKING, "-fno-tree-ter", "-fno-ipa-pure-const", "-fno-ipa-modref")
_HOISTING = (
    *_EXPRESSIONS,
    *("-fno-tree-reassoc", "-fno-code-hoisting", "-fno-tree-pre", "-fno-gcse"),
    *("-fno-tree-loop-im", "-fno-move-loop-invariants", "-fno-forward-propagate"),
)
_SECTIONS = ("-ffunction-sections", "-fdata-sections")

_UNDEFINED = re.compile(r"(?:undefined reference to|required symbol) `([^']+)'")
_ERROR = re.compile(r"\b(error|Error|Fatal error):")


class CompileError(StepError):
    @property
    def cause(self) -> str:
        return str(self).partition(" failed: ")[2].partition("\n")[0]


class LinkError(StepError):
    def __init__(self, message: str, undefined: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.undefined = set(undefined)


def copy_support(context: Context) -> None:
    """Everything is built in the scratch folder under relative names, which is what messages then show."""
    for folder in SUPPORT:
        shutil.copytree(folder, context.scratch / "firmware" / folder.name, dirs_exist_ok=True)


def copy_from_ibex(name: str, context: Context) -> str:
    """Brings the headers beside the source with it."""
    package = Path(pythondata_cpu_ibex.data_location).resolve()
    source = (package / name).resolve()
    if not (source.is_relative_to(package) and source.is_file()):
        raise StepError(f"the Ibex package has no file {name}")
    copy = Path("ibex", source.relative_to(package))
    (context.scratch / copy).parent.mkdir(parents=True, exist_ok=True)
    for file in (source, *source.parent.glob("*.h")):
        shutil.copyfile(file, context.scratch / copy.with_name(file.name))
    return str(copy)


def macro_flags(defines: Mapping[str, Scalar]) -> list[str]:
    return [f"-D{name}={int(value) if isinstance(value, bool) else value}" for name, value in defines.items()]


def upload_flags(sources: Sequence[Source]) -> list[str]:
    """The headers that other builds supply, and a `__FILE__` that does not depend on the upload's name."""
    top = PurePosixPath(*PurePosixPath(sources[0].path).parts[:4])
    return ["-idirafter", "firmware/conventions", f"-fmacro-prefix-map={top}/="]


def map_option(map_file: Path) -> str:
    """Also keeps the relocations, which say what refers to what. The file lies in the scratch folder."""
    return f"-Wl,--emit-relocs,--strip-debug,-Map,{map_file.name}"


def optimises_at_link_time(flags: Sequence[str]) -> bool:
    """The last word on it holds."""
    return [flag for flag in flags if flag in ("-flto", NO_LINK_TIME)][-1:] == ["-flto"]


@dataclass(frozen=True)
class Gcc:
    context: Context
    march: str
    mabi: str
    shared_cache: bool = True
    before_link: Callable[[Sequence[str], Path], Sequence[str]] | None = None
    """Given the objects, which it may change, and the output. It gives further options for the linker."""

    @property
    def restraints(self) -> Sequence[tuple[str, ...]]:
        """Sets of options that keep work on its own side of a marker, the mildest first."""
        return _SINKING, _EXPRESSIONS, _HOISTING

    @property
    def _architecture(self) -> list[str]:
        """GCC 12 takes the name Zmmul, but makes no multiplication for it."""
        if "_zmmul" not in self.march:
            return [f"-march={self.march}"]
        return [f"-march={self.march[:5]}m{self.march[5:].replace('_zmmul', '')}", "-mno-div"]

    def compile(self, source: str, flags: Sequence[str]) -> str:
        """The name of the object file."""
        output = f"{source}.o"
        # ccache does not see what the assembler's own `.include` reads.
        cached = self.shared_cache and source.endswith(".c")
        # A fat object also has code and symbols, by which the sources that are needed are found.
        fat = ["-ffat-lto-objects"] if optimises_at_link_time(flags) else []
        usual = (*_SECTIONS, "-Wall", _DEBUGGING, "-Ifirmware/include", f"-I{GENERATED}")
        options = [*usual, f"-fdebug-prefix-map={self.context.scratch}=.", *flags, *fat]
        compiled = self.context.run(
            [
                *(ccache_prefix() if cached else ()),
                *self._command(source, options),
                "-c",
                source,
                "-o",
                output,
            ],
            env=ccache_environment(self.context),
            name=f"Compiling {Path(source).name}",
            check=False,
        )
        if compiled.status:
            lines = [line.strip()[:400] for line in compiled.output.splitlines()]
            causes = [line for line in lines if _ERROR.search(line)][:_CAUSE_LINES] or lines[-_CAUSE_LINES:]
            raise CompileError(f"Compiling {Path(source).name} failed: " + "\n".join(causes))
        return output

    def _command(self, source: str, flags: Sequence[str]) -> list[str]:
        return [GCC, "--specs=picolibc.specs", *self._architecture, f"-mabi={self.mabi}", *flags]

    def compile_runtime(self, *further: str) -> list[str]:
        sources = (
            f"firmware/{name}" for name in ("runtime/start.S", "harness/harness.S", "runtime/console.c")
        )
        return [self.compile(source, ["-Os"]) for source in (*sources, *further)]

    def link(
        self,
        objects: Sequence[str],
        output: Path,
        *,
        functions: Iterable[str] = (),
        flags: Sequence[str] = (),
        script: str = LINKER_SCRIPT,
    ) -> None:
        """Keeps only what `functions` and the script's own entry reach."""
        at_link_time, libraries = [], ["-lm"]
        if optimises_at_link_time(flags):
            at_link_time, libraries = self._link_time_options(flags), self._libraries_by_path
        further = self.before_link(objects, output) if self.before_link else ()
        linked = self.context.run(
            [
                *(
                    GCC,
                    "--specs=picolibc.specs",
                    *self._library_architecture,
                    *flags,
                    *at_link_time,
                    *further,
                ),
                *("-nostartfiles", "-T", script, "-Wl,--gc-sections,--no-warn-rwx-segments"),
                *(f"-Wl,--require-defined={name}" for name in dict.fromkeys(functions)),
                *objects,
                *(*libraries, "-o", str(output)),
            ],
            check=False,
        )
        if linked.status:
            lines = (re.sub(r"^\S*/ld: ?", "", line) for line in linked.output.splitlines())
            causes = [line for line in lines if not line.startswith("collect2")][:_CAUSE_LINES]
            message = "Linking failed: " + "\n".join(causes).replace(f"{self.context.scratch}/", "")
            raise LinkError(message, _UNDEFINED.findall(linked.output))

    @property
    def _library_architecture(self) -> list[str]:
        """With any `_z` suffix GCC 12 finds no matching library, and falls back on the RV64 one."""
        return [f"-march={re.sub('_.*', '', self.march)}", f"-mabi={self.mabi}"]

    def _link_time_options(self, flags: Sequence[str]) -> list[str]:
        """The code is made only now, so it needs the whole architecture."""
        prefix_map = f"-fdebug-prefix-map={self.context.scratch}=."
        return [*self._architecture, *_SECTIONS, "-flto-partition=one", _DEBUGGING, prefix_map]

    @cached_property
    def _libraries_by_path(self) -> list[str]:
        """The usual ones, for a link whose own architecture would not find them."""
        libgcc, variant = (
            self.context.run([GCC, *self._library_architecture, question]).output.strip()
            for question in ("-print-libgcc-file-name", "-print-multi-directory")
        )
        picolibc = (str(PICOLIBC_HEADERS.with_name("lib") / variant / name) for name in ("libm.a", "libc.a"))
        return ["-nodefaultlibs", "-Wl,--start-group", libgcc, *picolibc, "-Wl,--end-group"]


def disassemble(context: Context, elf: Path, listing: Path) -> None:
    context.run([OBJDUMP, "-d", "-M", "no-aliases", elf.name], cwd=elf.parent, stdout=listing)
