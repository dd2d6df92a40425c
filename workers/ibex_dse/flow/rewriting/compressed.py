"""The 32-bit form of each compressed instruction that does not jump."""

_SP = 2
_LOAD, _OP_IMM, _STORE, _OP, _LUI = 0x03, 0x13, 0x23, 0x33, 0x37
_WORD_WIDE = 2
# funct7 and funct3 of sub, xor, or and and.
_ON_REGISTERS = ((0x20, 0), (0, 4), (0, 6), (0, 7))


def widened(half: int) -> int | None:
    rd, rs2, top = half >> 7 & 31, half >> 2 & 31, half >> 12 & 1
    # The short fields name x8 to x15.
    high, low = 8 + (rd & 7), 8 + (rs2 & 7)
    immediate = rs2 - 32 * top
    match half & 3, half >> 13:
        case 0, 0 if offset := _gathered(half, 12, [5, 4, 9, 8, 7, 6, 2, 3]):
            return _immediate(_OP_IMM, 0, low, _SP, offset)
        case 0, 2:
            return _immediate(_LOAD, _WORD_WIDE, low, high, _word_offset(half))
        case 0, 6:
            return _store(high, low, _word_offset(half))
        case 1, 0:
            return _immediate(_OP_IMM, 0, rd, rd, immediate)
        case 1, 2:
            return _immediate(_OP_IMM, 0, rd, 0, immediate)
        case 1, 3 if rd == _SP and immediate:
            return _immediate(_OP_IMM, 0, _SP, _SP, _gathered(half, 6, [4, 6, 8, 7, 5]) - 512 * top)
        case 1, 3 if immediate:
            return (immediate & 0xFFFFF) << 12 | rd << 7 | _LUI
        case 1, 4:
            return _arithmetic(half, high, low, immediate)
        case 2, 0 if not top:
            return _immediate(_OP_IMM, 1, rd, rd, immediate)
        case 2, 2 if rd:
            return _immediate(_LOAD, _WORD_WIDE, rd, _SP, top << 5 | _gathered(half, 6, [4, 3, 2, 7, 6]))
        case 2, 4 if rs2:
            return _on_registers(0, 0, rd, rs2) if top else _immediate(_OP_IMM, 0, rd, rs2, 0)
        case 2, 6:
            return _store(_SP, rs2, _gathered(half, 12, [5, 4, 3, 2, 7, 6]))
    return None


def _gathered(half: int, first: int, places: list[int]) -> int:
    """An immediate whose bits stand in this order, from bit `first` downwards."""
    return sum((half >> (first - number) & 1) << place for number, place in enumerate(places))


def _word_offset(half: int) -> int:
    return _gathered(half, 12, [5, 4, 3]) | _gathered(half, 6, [2, 6])


def _arithmetic(half: int, rd: int, rs2: int, immediate: int) -> int | None:
    group = half >> 10 & 3
    if group == 2:
        return _immediate(_OP_IMM, 7, rd, rd, immediate)
    if immediate < 0:
        return None
    if group == 3:
        return _on_registers(*_ON_REGISTERS[half >> 5 & 3], rd, rs2)
    return _immediate(_OP_IMM, 5, rd, rd, group << 10 | immediate)


def _immediate(opcode: int, funct3: int, rd: int, rs1: int, immediate: int) -> int:
    return (immediate & 0xFFF) << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode


def _on_registers(funct7: int, funct3: int, rd: int, rs2: int) -> int:
    return _immediate(_OP, funct3, rd, rd, funct7 << 5 | rs2)


def _store(base: int, source: int, offset: int) -> int:
    return _immediate(_STORE, _WORD_WIDE, offset & 31, base, offset & ~31 | source)
