"""Packages in the post-quantum forms: our own ML-KEM and ML-DSA, and two toys that are quick and no use."""

import hashlib

from ibex_dse import assets
from ibex_dse.flow.simulation.nist_random import NistRandom

_RANDOM = "#include <stddef.h>\n#include <stdint.h>\nint randombytes(uint8_t *, size_t);\n"


def ours(catalog, algorithm, glue):
    """The firmware for both units as an upload, with `glue` for its interface."""
    built_in = catalog.algorithms[algorithm]
    firmware = built_in.implementations["xkeccak-xlattice"]
    files = {
        each.path.removeprefix("firmware/algorithms/"): assets.asset(each.path).read_text()
        for each in (*firmware.sources, *firmware.headers)
    }
    defines = ", ".join(f"{name} = {value}" for name, value in (built_in.defines | firmware.defines).items())
    return files | {"implementation.toml": f"defines = {{ {defines} }}", "glue.c": _RANDOM + glue}


def kem_glue(prefix):
    return f"""
void ml_kem_keygen(uint8_t *, uint8_t *, const uint8_t *);
void ml_kem_encaps(uint8_t *, uint8_t *, const uint8_t *, const uint8_t *);
void ml_kem_decaps(uint8_t *, const uint8_t *, const uint8_t *);
int {prefix}_keypair(uint8_t *pk, uint8_t *sk) {{
  uint8_t seed[64];
  randombytes(seed, 32), randombytes(seed + 32, 32);
  return ml_kem_keygen(pk, sk, seed), 0;
}}
int {prefix}_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {{
  uint8_t m[32];
  return randombytes(m, 32) || (ml_kem_encaps(ct, ss, pk, m), 0);
}}
int {prefix}_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {{ return ml_kem_decaps(ss, sk, ct), 0; }}
"""


# NIST's own form: a signed message, long lengths, and no randomness in signing.
DSA_GLUE = """
#include <string.h>
typedef unsigned char u8;
void ml_dsa_keygen(u8 *, u8 *, const u8 *);
void ml_dsa_sign(u8 *, const u8 *, const u8 *, size_t, const u8 *, size_t, const u8 *);
int ml_dsa_verify(const u8 *, const u8 *, size_t, const u8 *, size_t, const u8 *);
int crypto_sign_keypair(u8 *pk, u8 *sk) {
  u8 seed[32];
  return randombytes(seed, 32) || (ml_dsa_keygen(pk, sk, seed), 0);
}
int crypto_sign(u8 *sm, unsigned long long *smlen, const u8 *m, unsigned long long mlen, const u8 *sk) {
  ml_dsa_sign(sm, sk, m, mlen, NULL, 0, (u8[32]){0});
  memcpy(sm + 2420, m, mlen);
  return *smlen = 2420 + mlen, 0;
}
int crypto_sign_open(u8 *m, unsigned long long *mlen, const u8 *sm, unsigned long long smlen, const u8 *pk) {
  memcpy(m, sm + 2420, *mlen = smlen - 2420);
  return ml_dsa_verify(pk, m, *mlen, NULL, 0, sm);
}
"""


def api(prefix="", name="Toy", **sizes):
    lines = [f"#define {prefix}CRYPTO_{macro}BYTES {value}" for macro, value in sizes.items()]
    return "\n".join([*lines, f'#define {prefix}CRYPTO_ALGNAME "{name}"', ""]).replace("_OWNBYTES", "_BYTES")


# Its public key goes through every kind of function of fips202.h.
TOY_KEM = {
    "api.h": api(PUBLICKEY=400, SECRETKEY=100, CIPHERTEXT=16, OWN=32),
    "kem.c": """
#include <string.h>
#include "fips202.h"
#include "randombytes.h"
static void public_key(uint8_t *pk, const uint8_t *sk) {
  shake128ctx blocks;
  shake256incctx pieces, copy;
  sha3_384incctx digest;
  shake128_absorb(&blocks, sk, 100);
  shake128_squeezeblocks(pk, 1, &blocks);
  shake128_ctx_release(&blocks);
  shake256_inc_init(&pieces);
  shake256_inc_absorb(&pieces, pk, 3);
  shake256_inc_absorb(&pieces, pk + 3, 165);
  shake256_inc_finalize(&pieces);
  shake256_inc_squeeze(pk + 168, 3, &pieces);
  shake256_inc_ctx_clone(&copy, &pieces);
  shake256_inc_squeeze(pk + 171, 181, &copy);
  sha3_384_inc_init(&digest);
  sha3_384_inc_absorb(&digest, sk, 100);
  sha3_384_inc_finalize(pk + 352, &digest);
}
static void secret(uint8_t *ss, const uint8_t *ct, const uint8_t *pk) {
  uint8_t both[32];
  memcpy(both, ct, 16), memcpy(both + 16, pk, 16);
  sha3_256(ss, both, 32);
}
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
  randombytes(sk, 7), randombytes(sk + 7, 93);
  return public_key(pk, sk), 0;
}
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
  randombytes(ct, 16);
  return secret(ss, ct, pk), 0;
}
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
  uint8_t pk[16];
  shake128(pk, 16, sk, 100);
  return secret(ss, ct, pk), 0;
}
""",
}


def toy_kem_answers():
    seeds, text = NistRandom(bytes(range(48))), "# Toy\n"
    for count in range(5):
        generator = NistRandom(seed := seeds.draw(48))
        sk = generator.draw(7) + generator.draw(93)
        start = hashlib.shake_128(sk).digest(168)
        pk, ct = (
            start + hashlib.shake_256(start).digest(184) + hashlib.sha3_384(sk).digest(),
            generator.draw(16),
        )
        fields = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": hashlib.sha3_256(ct + pk[:16]).digest()}
        text += f"\ncount = {count}\n" + "".join(
            f"{name} = {value.hex().upper()}\n" for name, value in fields.items()
        )
    return text


# PQClean's form, with a signature whose length varies.
TOY_SIGNATURE = {
    "api.h": api("TOY_", PUBLICKEY=4, SECRETKEY=4, OWN=12),
    "sign.c": """
#include <string.h>
#include "rng.h"
static uint32_t mac(const uint8_t *key, const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen) {
  uint32_t sum;
  memcpy(&sum, key, 4);
  while (mlen--) sum = 31 * sum + *m++;
  while (ctxlen--) sum = 37 * sum + *ctx++;
  return sum;
}
int TOY_crypto_sign_keypair(uint8_t *pk, uint8_t *sk) { return randombytes(sk, 4) || !memcpy(pk, sk, 4); }
int TOY_crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                  const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
  memcpy(sig, &(uint32_t){mac(sk, m, mlen, ctx, ctxlen)}, 4);
  return randombytes(sig + 4, (*siglen = 4 + mlen % 8) - 4);
}
int TOY_crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                               const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
  return siglen != 4 + mlen % 8 || memcmp(sig, &(uint32_t){mac(pk, m, mlen, ctx, ctxlen)}, 4) ? -1 : 0;
}
""",
}
