// GCM of SP 800-38D, over the cipher and the multiplication that the implementation chooses.
#include "dse.h"
#include "words.h"

#if CIPHER_ASSEMBLY
#include "../cipher/assembly.h"
#elif CIPHER_TABLES
#include "../cipher/tables.h"
#else
#include "../cipher/compact.h"
#endif

#if GHASH_KARATSUBA
#include "../ghash/karatsuba.h"
#elif ZBKC
#include "../ghash/compact_zbkc.h"
#else
#include "../ghash/bitwise.h"
#endif

#define USUAL_NONCE_BYTES 12

typedef struct {
  cipher_key cipher;
  ghash_key hash;
  // J0, in the standard's name.
  any_word first_counter[4];
  int counter_is_secret;
} gcm;

static void ghash_padded(uint32_t sum[4], const ghash_key *key, const uint8_t *data, size_t bytes) {
  const size_t whole = bytes & ~15u;
  ghash_blocks(sum, key, data, whole);
  if (whole != bytes) {
    any_word last[4] = {0};
    xor_bytes((uint8_t *)last, (uint8_t *)last, data + whole, bytes - whole);
    ghash_blocks(sum, key, (uint8_t *)last, 16);
  }
}

// Of two strings, each padded to whole blocks, and then their lengths in bits.
static void ghash(any_word out[4], const ghash_key *key, const uint8_t *first, size_t first_bytes,
                  const uint8_t *second, size_t second_bytes) {
  uint32_t sum[4] = {0};
  const uint32_t lengths[4] = {second_bytes << 3, second_bytes >> 29, first_bytes << 3, first_bytes >> 29};
  DSE_PHASE(ghash);
  ghash_padded(sum, key, first, first_bytes);
  ghash_padded(sum, key, second, second_bytes);
  store_element(out, lengths);
  ghash_blocks(sum, key, (uint8_t *)out, 16);
  store_element(out, sum);
}

static void start(gcm *g, const uint8_t *key, const uint8_t *nonce, size_t nonce_bytes) {
  any_word *const block = g->first_counter;
  DSE_PHASE(keys);
  cipher_start(&g->cipher, key);
  for (int i = 0; i < 4; i++) block[i] = 0;
  cipher_block(&g->cipher, block, block);
  ghash_start(&g->hash, (uint8_t *)block);

  g->counter_is_secret = nonce_bytes != USUAL_NONCE_BYTES;
  if (g->counter_is_secret) {
    ghash(block, &g->hash, nonce, 0, nonce, nonce_bytes);
  } else {
    for (int i = 0; i < 3; i++) block[i] = load_word(nonce + 4 * i);
    write_big_endian(block + 3, 1);
  }
}

// Only the last word counts, from one past J0.
static void counter_mode(const gcm *g, uint8_t *out, const uint8_t *in, size_t bytes) {
  any_word block[4];
  DSE_PHASE(counter);
  for (uint32_t count = read_big_endian(g->first_counter + 3); bytes;) {
    for (int i = 0; i < 3; i++) block[i] = g->first_counter[i];
    write_big_endian(block + 3, ++count);
#if CIPHER_ASSEMBLY
    // Its own counter mode branches on carries, and carries past 32 bits, which a count from 2 never reaches.
    if (!g->counter_is_secret) return aes_ctr_keyed(g->cipher.words, out, in, bytes, (uint8_t *)block);
#endif
    const size_t step = bytes < 16 ? bytes : 16;
    cipher_block(&g->cipher, block, block);
    xor_bytes(out, in, (uint8_t *)block, step);
    out += step, in += step, bytes -= step;
  }
}

static void make_tag(any_word tag[4], const gcm *g, const uint8_t *ad, size_t ad_bytes,
                     const uint8_t *ciphertext, size_t bytes) {
  any_word mask[4];
  ghash(tag, &g->hash, ad, ad_bytes, ciphertext, bytes);
  DSE_PHASE(tag);
  cipher_block(&g->cipher, mask, g->first_counter);
  for (int i = 0; i < 4; i++) tag[i] ^= mask[i];
}

void gcm_encrypt(uint8_t *out, const uint8_t *message, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                 const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  gcm g;
  any_word tag[4];
  start(&g, key, nonce, nonce_bytes);
  counter_mode(&g, out, message, bytes);
  make_tag(tag, &g, ad, ad_bytes, out, bytes);
  for (size_t i = 0; i < tag_bytes; i++) out[bytes + i] = ((uint8_t *)tag)[i];
}

// Nothing is decrypted, or written, unless the tag is right.
int gcm_decrypt(uint8_t *out, const uint8_t *ciphertext, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  gcm g;
  any_word tag[4];
  if (bytes < tag_bytes) return -1;
  bytes -= tag_bytes;
  start(&g, key, nonce, nonce_bytes);
  make_tag(tag, &g, ad, ad_bytes, ciphertext, bytes);
  if (check_tag((uint8_t *)tag, ciphertext + bytes, tag_bytes, out, 0)) return -1;
  counter_mode(&g, out, ciphertext, bytes);
  return 0;
}
