// The functions of conventions/pqc/fips202.h.
#include "../conventions/pqc/fips202.h"

#include "../algorithms/sha3/stream/sponge.h"

_Static_assert(sizeof(dse_sha3_state) == sizeof(Sponge), "a state holds a Sponge");

#define SPONGE(state) ((Sponge *)(state))

#define PIECEWISE(name, rate)                                                                  \
  void name##_inc_init(name##incctx *state) { sponge_start(SPONGE(state), rate); }             \
  void name##_inc_absorb(name##incctx *state, const uint8_t *in, size_t bytes) {               \
    sponge_absorb(SPONGE(state), in, bytes);                                                   \
  }                                                                                            \
  void name##_inc_ctx_clone(name##incctx *copy, const name##incctx *state) { *copy = *state; } \
  void name##_inc_ctx_release(name##incctx *state) {}

#define SHAKE(name, rate)                                                                       \
  PIECEWISE(name, rate)                                                                         \
  void name(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes) {               \
    whole(rate, SHAKE_SUFFIX, out, out_bytes, in, in_bytes);                                    \
  }                                                                                             \
  void name##_absorb(name##ctx *state, const uint8_t *in, size_t bytes) {                       \
    sponge_of(SPONGE(state), rate, SHAKE_SUFFIX, in, bytes, NULL, 0);                           \
  }                                                                                             \
  void name##_squeezeblocks(uint8_t *out, size_t blocks, name##ctx *state) {                    \
    sponge_squeeze(SPONGE(state), out, blocks *(rate));                                         \
  }                                                                                             \
  void name##_ctx_clone(name##ctx *copy, const name##ctx *state) { *copy = *state; }            \
  void name##_ctx_release(name##ctx *state) {}                                                  \
  void name##_inc_finalize(name##incctx *state) { sponge_finish(SPONGE(state), SHAKE_SUFFIX); } \
  void name##_inc_squeeze(uint8_t *out, size_t bytes, name##incctx *state) {                    \
    sponge_squeeze(SPONGE(state), out, bytes);                                                  \
  }

#define SHA3(name, rate, digest_bytes)                          \
  PIECEWISE(name, rate)                                         \
  void name(uint8_t *out, const uint8_t *in, size_t in_bytes) { \
    whole(rate, SHA3_SUFFIX, out, digest_bytes, in, in_bytes);  \
  }                                                             \
  void name##_inc_finalize(uint8_t *out, name##incctx *state) { \
    sponge_finish(SPONGE(state), SHA3_SUFFIX);                  \
    sponge_squeeze(SPONGE(state), out, digest_bytes);           \
  }

static void whole(size_t rate, uint8_t suffix, uint8_t *out, size_t out_bytes, const uint8_t *in,
                  size_t in_bytes) {
  Sponge sponge;
  sponge_of(&sponge, rate, suffix, in, in_bytes, NULL, 0);
  sponge_squeeze(&sponge, out, out_bytes);
}

SHAKE(shake128, SHAKE128_RATE)
SHAKE(shake256, SHAKE256_RATE)
SHA3(sha3_256, SHA3_256_RATE, 32)
SHA3(sha3_384, SHA3_384_RATE, 48)
SHA3(sha3_512, SHA3_512_RATE, 64)
