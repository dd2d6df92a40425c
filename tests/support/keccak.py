"""SHA3-256 as people write it for 64-bit machines: the lanes in 25 variables, and two rounds to a loop."""

from ibex_dse.flow.models.sha3 import _round_constants

RHO = (0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14)

SPONGE = """
int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
  uint64_t state[25];
  unsigned char *bytes = (unsigned char *)state;
  unsigned place = 0;
  memset(state, 0, sizeof state);
  for (unsigned left = length; left; left--) {
    bytes[place++] ^= *in++;
    if (place == 136) permute(state), place = 0;
  }
  bytes[place] ^= 6;
  bytes[135] ^= 0x80;
  permute(state);
  memcpy(out, state, 32);
  return 0;
}
"""


def _round(old, new, constant):
    lines = [f"c{x} = " + " ^ ".join(f"{old}{x + 5 * y}" for y in range(5)) for x in range(5)]
    lines += [f"d{x} = c{(x + 4) % 5} ^ rol(c{(x + 1) % 5}, 1)" for x in range(5)]
    for y in range(5):
        lanes = [(x + 3 * y) % 5 + 5 * x for x in range(5)]
        lines += [f"c{x} = rol({old}{lane} ^ d{lane % 5}, {RHO[lane]})" for x, lane in enumerate(lanes)]
        lines += [f"{new}{x + 5 * y} = c{x} ^ (~c{(x + 1) % 5} & c{(x + 2) % 5})" for x in range(5)]
    return [*lines, f"{new}0 ^= {constant}"]


def plain_c():
    """The files of an upload with the LWC interface."""
    names = [
        f"{letter}{n}" for letter, count in (("a", 25), ("e", 25), ("c", 5), ("d", 5)) for n in range(count)
    ]
    rounds = [*_round("a", "e", "constants[round]"), *_round("e", "a", "constants[round + 1]")]
    lines = [
        "#include <stdint.h>",
        "#include <string.h>",
        f"static const uint64_t constants[] = {{{', '.join(map(hex, _round_constants()))}}};",
        "static inline uint64_t rol(uint64_t x, unsigned n) { return x << n | x >> (-n & 63); }",
        "static void permute(uint64_t *state) {",
        f"uint64_t {', '.join(names)};",
        *(f"a{n} = state[{n}];" for n in range(25)),
        "for (int round = 0; round < 24; round += 2) {",
        *(f"{line};" for line in rounds),
        "}",
        *(f"state[{n}] = a{n};" for n in range(25)),
        "}",
    ]
    return {"api.h": "#define CRYPTO_BYTES 32\n", "hash.c": "\n".join(lines) + SPONGE}
