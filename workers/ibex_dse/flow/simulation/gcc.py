"""Compiles, links and disassembles firmware with the RISC-V toolchain."""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pythondata_cpu_ibex

from ibex_dse import assets
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.values import Scalar, Source
from ibex_dse.flow.simulation.ccache import ccache_environment, ccache_prefix
from ibex_dse.flow.step import Context

GCC = "riscv64-unknown-elf-gcc"
OBJDUMP = "riscv64-unknown-elf-objdump"

SUPPORT = tuple(
    assets.asset(f"firmware/{name}") for name in ("include", "runtime", "harness", "adapters", "conventions")
)
SYSTEM = "firmware/runtime/system.c"
_CAUSE_LINES = 8
GENERATED = "generated"
LINKER_SCRIPT = "firmware/runtime/link.ld"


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


@dataclass(frozen=True)
class Gcc:
    context: Context
    march: str
    mabi: str
    shared_cache: bool = True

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
        compiled = self.context.run(
            [
                *(ccache_prefix() if cached else ()),
                *(GCC, "--specs=picolibc.specs", *self._architecture, f"-mabi={self.mabi}"),
                *("-ffunction-sections", "-fdata-sections", "-Wall", "-g", "-Ifirmware/include"),
                *(f"-I{GENERATED}", f"-fdebug-prefix-map={self.context.scratch}=.", *flags),
                *("-c", source, "-o", output),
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

    def compile_runtime(self, *further: str) -> list[str]:
        sources = (
            f"firmware/{name}" for name in ("runtime/start.S", "harness/harness.S", "runtime/console.c")
        )
        return [self.compile(source, ["-Os"]) for source in (*sources, *further)]

    def link(
        self,
        objects: Iterable[str],
        output: Path,
        *,
        functions: Iterable[str] = (),
        flags: Sequence[str] = (),
        script: str = LINKER_SCRIPT,
    ) -> None:
        """Keeps only what `functions` and the script's own entry reach."""
        # With any `_z` suffix GCC 12 finds no matching library, and falls back on the RV64 one.
        base = re.sub("_.*", "", self.march)
        linked = self.context.run(
            [
                *(GCC, "--specs=picolibc.specs", f"-march={base}", f"-mabi={self.mabi}", *flags),
                *("-nostartfiles", "-T", script, "-Wl,--gc-sections,--no-warn-rwx-segments"),
                *(f"-Wl,--require-defined={name}" for name in dict.fromkeys(functions)),
                *objects,
                *("-lm", "-o", str(output)),
            ],
            check=False,
        )
        if linked.status:
            lines = (re.sub(r"^\S*/ld: ?", "", line) for line in linked.output.splitlines())
            causes = [line for line in lines if not line.startswith("collect2")][:_CAUSE_LINES]
            message = "Linking failed: " + "\n".join(causes).replace(f"{self.context.scratch}/", "")
            raise LinkError(message, _UNDEFINED.findall(linked.output))


def disassemble(context: Context, elf: Path, listing: Path) -> None:
    context.run([OBJDUMP, "-d", "-M", "no-aliases", elf.name], cwd=elf.parent, stdout=listing)
