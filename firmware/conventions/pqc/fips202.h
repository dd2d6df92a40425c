// The SHA-3 functions that PQClean and pqm4 give their schemes, on our Keccak.
#ifndef FIPS202_H
#define FIPS202_H

#include <stddef.h>
#include <stdint.h>

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

// As large as a Sponge of algorithms/sha3/stream.
typedef struct {
  uint64_t ctx[26];
} dse_sha3_state;

#define DSE_DECLARE_SHAKE(name)                                                  \
  typedef dse_sha3_state name##ctx, name##incctx;                                \
  void name(uint8_t *out, size_t out_bytes, const uint8_t *in, size_t in_bytes); \
  void name##_absorb(name##ctx *state, const uint8_t *in, size_t bytes);         \
  void name##_squeezeblocks(uint8_t *out, size_t blocks, name##ctx *state);      \
  void name##_ctx_clone(name##ctx *copy, const name##ctx *state);                \
  void name##_ctx_release(name##ctx *state);                                     \
  void name##_inc_finalize(name##incctx *state);                                 \
  void name##_inc_squeeze(uint8_t *out, size_t bytes, name##incctx *state);      \
  DSE_DECLARE_PIECEWISE(name)

#define DSE_DECLARE_SHA3(name)                                 \
  typedef dse_sha3_state name##incctx;                         \
  void name(uint8_t *out, const uint8_t *in, size_t in_bytes); \
  void name##_inc_finalize(uint8_t *out, name##incctx *state); \
  DSE_DECLARE_PIECEWISE(name)

#define DSE_DECLARE_PIECEWISE(name)                                             \
  void name##_inc_init(name##incctx *state);                                    \
  void name##_inc_absorb(name##incctx *state, const uint8_t *in, size_t bytes); \
  void name##_inc_ctx_clone(name##incctx *copy, const name##incctx *state);     \
  void name##_inc_ctx_release(name##incctx *state)

DSE_DECLARE_SHAKE(shake128);
DSE_DECLARE_SHAKE(shake256);
DSE_DECLARE_SHA3(sha3_256);
DSE_DECLARE_SHA3(sha3_384);
DSE_DECLARE_SHA3(sha3_512);

#endif
