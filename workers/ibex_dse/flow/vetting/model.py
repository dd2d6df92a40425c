"""Builds a user's C model for the host, and asks it for the result of each case."""

import json
import signal
import struct
from collections.abc import Iterator, Sequence

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.extension import ExtensionUse, Instruction
from ibex_dse.domain.steps.operands import OperandsSpec
from ibex_dse.domain.values import Source
from ibex_dse.flow.simulation.file_names import users_file_names
from ibex_dse.flow.step import Context
from ibex_dse.flow.vetting.cases import Case

_CPU_SECONDS = 20
_DRIVER = """\
#include <stdio.h>
#include <sys/resource.h>

int main(void) {{
  setrlimit(RLIMIT_CPU, &(struct rlimit){{{seconds}, {seconds} + 1}});
  FILE *dse_cases = fopen("cases.bin", "rb"), *dse_answers = fopen("answers.bin", "wb");
  // The instruction's index, then rd, the wide registers and the operands.
  uint32_t dse_words[{words}];
  while (fread(dse_words, sizeof dse_words, 1, dse_cases)) {{
    switch (dse_words[0]) {{
{calls}
    }}
    fwrite(dse_words + 1, 4, {answer_words}, dse_answers);
    fflush(dse_answers);
  }}
}}
"""


def ask_model(
    context: Context, spec: OperandsSpec, model: Source, cases: Sequence[Case]
) -> list[tuple[int, ...]]:
    """For each case, rd and then the wide registers. One process answers all, so the model may keep state."""
    extension = spec.extension
    answer_words = 1 + len(extension.registers)
    words = 1 + answer_words + max(len(each.operands) for each in extension.instructions)
    calls = (_call(extension, index, each) for index, each in enumerate(extension.instructions))
    driver = _DRIVER.format(
        seconds=_CPU_SECONDS, words=words, answer_words=answer_words, calls="\n".join(calls)
    )
    (context.scratch / "driver.c").write_text(driver)
    (context.scratch / "generated-from-extension.toml.h").write_text(
        "\n".join(_declarations(extension)) + "\n"
    )
    context.copy([model, *spec.headers], context.scratch)
    with users_file_names():
        context.run(
            [
                *("gcc", "-O1", "-funsigned-char", "-fno-strict-aliasing"),
                *(
                    "-include",
                    "generated-from-extension.toml.h",
                    model.path,
                    "driver.c",
                    "-lm",
                    "-o",
                    "model",
                ),
            ],
            name="Building model.c",
        )

    with (context.scratch / "cases.bin").open("wb") as file:
        for case in cases:
            record = [extension.instructions.index(case.instruction), 0, *case.state, *case.values.values()]
            file.write(struct.pack(f"={len(record)}I", *record).ljust(4 * words, b"\0"))
    status = context.run([context.scratch / "model"], check=False, name="model.c").status
    output, shape = context.scratch / "answers.bin", struct.Struct(f"={answer_words}I")
    done = min(output.stat().st_size // shape.size, len(cases)) if output.is_file() else 0
    if done < len(cases):
        raise StepError(f"model.c {_ending(status)} on {cases[done]}")
    with output.open("rb") as answers:
        return list(shape.iter_unpack(answers.read(done * shape.size)))


def _ending(status: int) -> str:
    if status == -signal.SIGXCPU:
        return f"was still running after {_CPU_SECONDS} s"
    return f"crashed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"


def _function(instruction: Instruction) -> str:
    return instruction.mnemonic.replace(".", "_")


def _declarations(extension: ExtensionUse) -> Iterator[str]:
    """The names that firmware gets from <ext/NAME.h>, with a function in place of each intrinsic."""
    yield "#include <stdint.h>"
    for name, value in extension.parameters.items():
        text = json.dumps(value) if isinstance(value, str) else f"{value:d}"
        yield f"#define {extension.name.replace('-', '_').upper()}_{name.upper()} {text}"
    for each in extension.instructions:
        given = ["uint32_t" for name in each.operands if name != "rd"]
        if extension.registers:
            given.insert(0, "uint32_t *")
        result = "uint32_t" if "rd" in each.operands else "void"
        yield f"{result} {_function(each)}({', '.join(given) or 'void'});"


def _call(extension: ExtensionUse, index: int, instruction: Instruction) -> str:
    first, count = 2 + len(extension.registers), len(instruction.operands.keys() - {"rd"})
    given = [f"dse_words[{first + n}]" for n in range(count)]
    if extension.registers:
        given.insert(0, "dse_words + 2")
    result = "dse_words[1] = " if "rd" in instruction.operands else ""
    return f"      case {index}: {result}{_function(instruction)}({', '.join(given)}); break;"
