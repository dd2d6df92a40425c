"""Clang for the C of the firmware. Assembly, the runtime, the libraries and the linker stay GNU's."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ibex_dse.flow.simulation.gcc import Gcc
from ibex_dse.flow.tools import PICOLIBC_HEADERS, Tool, probe_program

_NEWEST, _OLDEST = 40, 18
_ASSEMBLY = "from-clang.s"
_ARCHITECTURE = re.compile(rb"^\s*\.attribute\s+(5|arch),.*$", re.MULTILINE)


def _program() -> str:
    """Debian gives each version a name of its own, and the bare name to an old one."""
    names = (f"clang-{major}" for major in range(_NEWEST, _OLDEST - 1, -1))
    return next((name for name in names if shutil.which(name)), "clang")


def _version() -> str | None:
    found = probe_program([_program(), "-dumpversion"])
    return found if found and int(found.partition(".")[0]) >= _OLDEST else None


CLANG = Tool(
    "clang",
    "a second compiler for the firmware",
    f"sudo apt-get install clang-22, or any Clang from {_OLDEST} on",
    _version,
    optional=True,
)


@dataclass(frozen=True)
class Clang(Gcc):
    @property
    def restraints(self) -> Sequence[tuple[str, ...]]:
        sinking = ("-mllvm", "-instcombine-code-sinking=0", "-mllvm", "-disable-machine-sink")
        return [sinking, (*sinking, "-mllvm", "-disable-machine-licm", "-mllvm", "-enable-misched=0")]

    def compile(self, source: str, flags: Sequence[str]) -> str:
        """Code that may shrink goes through GNU's assembler, which leaves every distance to the linker."""
        if self.before_link is None or not source.endswith(".c"):
            return super().compile(source, flags)
        output = super().compile(source, [*flags, "-S", "-fno-integrated-as"])
        scratch = self.context.scratch
        # Clang names extensions that this assembler has not heard of.
        (scratch / _ASSEMBLY).write_bytes(_ARCHITECTURE.sub(b"", (scratch / output).read_bytes()))
        included = [flag for flag in flags if flag.startswith(("-I", "-mno-relax"))]
        self.context.run(
            [*self._command(_ASSEMBLY, included), "-c", _ASSEMBLY, "-o", output], name="Assembling"
        )
        return output

    def _command(self, source: str, flags: Sequence[str]) -> list[str]:
        if not source.endswith(".c"):
            return super()._command(source, flags)
        return [
            *(_program(), "--target=riscv32-unknown-elf", f"-march={self.march}", f"-mabi={self.mabi}"),
            *("-isystem", str(PICOLIBC_HEADERS), "-ftls-model=local-exec"),
            # binutils 2.40 cannot read the relocations of DWARF 5 as Clang writes it.
            "-gdwarf-4",
            # GCC only warns of these, and older code has them.
            *("-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int"),
            *("-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types"),
            *(flag for flag in flags if not flag.startswith(("-Wa,", "-Wl,"))),
        ]

    def _link_time_options(self, flags: Sequence[str]) -> list[str]:
        """LLVM's plug-in for the GNU linker. Each function remembers its instructions, and `-Os`."""
        level = next((flag[2:] for flag in reversed(flags) if flag in ("-O0", "-O1", "-O3")), "2")
        options = (f"O{level}", "-function-sections", "-data-sections", f"-target-abi={self.mabi}")
        return [
            *("-fno-lto", "-fno-use-linker-plugin", f"-Wl,-plugin,{self._plug_in}"),
            *(f"-Wl,-plugin-opt={option}" for option in options),
        ]

    @cached_property
    def _plug_in(self) -> str:
        return os.path.normpath(self.context.run([_program(), "-print-file-name=LLVMgold.so"]).output.strip())
