// QARMA-64 over either kind of layers, with an instruction in place of each that the core has.
#include <stdbool.h>

#include "big_endian.h"
#include "qarma.h"

#if INSTRUCTIONS
#include <ext/xqarma-blocks.h>
#endif

// With no layer left in software, nothing needs the cells apart.
#if BY_CELLS && !(XQARMA_BLOCKS_SBOX && XQARMA_BLOCKS_TWEAK && XQARMA_BLOCKS_SHUFFLE && \
                  XQARMA_BLOCKS_INVERSE_SHUFFLE && XQARMA_BLOCKS_MIX_COLUMNS)
#include "cells.h"
#else
#include "words.h"
#endif

#include "instructions.h"

#define MOST_ROUNDS 7
#define ALPHA 0xc0ac29b7c97c50ddu

static const uint64_t round_constants[MOST_ROUNDS] = {
    0x0000000000000000, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89,
    0x452821e638d01377, 0xbe5466cf34e90c6c, 0x3f84d5b5b5470917,
};

static void cipher(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key, unsigned r,
                   bool decrypt) {
  uint64_t w = load_be64(key), k = load_be64(key + 8), other_w = (w >> 1 | w << 63) ^ w >> 63;
  block x, t, w0, w1, k0, k1, alpha;
  to_block(&x, load_be64(in));
  to_block(&t, load_be64(tweak));
  to_block(&w0, decrypt ? other_w : w);
  to_block(&w1, decrypt ? w : other_w);
  to_block(&k0, decrypt ? k ^ ALPHA : k);
  to_block(&k1, k);
  to_block(&alpha, ALPHA);
  if (decrypt) mix_columns(&k1);

  // The backward rounds take the same tweakeys plus alpha, so they are kept and no tweak is undone.
  block tweakeys[MOST_ROUNDS], tweakey;
  add(&x, &w0);
  for (unsigned i = 0;; i++) {
    if (i == r) {
      tweakey = w1;
      add(&tweakey, &t);
    } else {
      to_block(&tweakey, round_constants[i]);
      add(&tweakey, &k0);
      add(&tweakey, &t);
      tweakeys[i] = tweakey;
    }
    add(&x, &tweakey);
    if (i) {
      shuffle_cells(&x);
      mix_columns(&x);
    }
    sub_cells(&x);
    if (i == r) break;
    update_tweak(&t);
  }

  shuffle_cells(&x);
  mix_columns(&x);
  add(&x, &k1);
  unshuffle_cells(&x);

  tweakey = w0;
  add(&tweakey, &t);
  for (unsigned i = r; i--;) {
    sub_cells(&x);
    mix_columns(&x);
    unshuffle_cells(&x);
    add(&x, &tweakey);
    tweakey = tweakeys[i];
    add(&tweakey, &alpha);
  }
  sub_cells(&x);
  add(&x, &tweakey);
  add(&x, &w1);
  store_be64(out, from_block(&x));
}

void qarma_encrypt(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key, unsigned r) {
  cipher(out, in, tweak, key, r, false);
}

void qarma_decrypt(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key, unsigned r) {
  cipher(out, in, tweak, key, r, true);
}
