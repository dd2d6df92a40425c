// CCM for speed. The MAC runs one block behind the counter, so that each step encrypts two
// independent blocks under the same round keys, loaded once. The step after the last block of the
// message pairs the final MAC with counter 0, which masks the tag.
#include "../common/ccm.h"

#include "rounds.h"

#if UNROLL
#define ROUND_LOOP _Pragma("GCC unroll 10")
#else
#define ROUND_LOOP _Pragma("GCC unroll 1")
#endif

typedef struct {
  uint32_t keys[KEY_WORDS];
  uint32_t mac[4];      // holds one absorbed block that is yet to be encrypted
  uint32_t counter[4];  // with the count at 0
  uint32_t stream[4];
  // For 256 blocks at a time only the counter's last byte changes. It reaches one lookup of round 1
  // and, through column 0, four of round 2. These are the sums of all the other lookups.
  uint32_t round_1;
  uint32_t round_2[4];
} context;

#define BYTES(words) ((uint8_t *)(words))

static void expand_key(uint32_t *keys, const uint8_t *key) {
  block k = load_block(key);
  store_block(keys, k);
  ROUND_LOOP
  for (int step = 0; step < 10; step++) {
    k.c0 = add_key_core(k.c0 ^ AES_ROUND_CONSTANT(step), k.c3);
    k.c1 ^= k.c0;
    k.c2 ^= k.c1;
    k.c3 ^= k.c2;
    store_block(keys + 4 * (step + 1), k);
  }
}

__attribute__((noinline)) static void encrypt_mac(context *ccm) {
  block mac = xor_blocks(load_block(ccm->mac), round_key(ccm->keys, 0));
  ROUND_LOOP
  for (int round = 1; round < 10; round++) mac = inner_round(mac, round_key(ccm->keys, round));
  store_block(ccm->mac, last_round(mac, round_key(ccm->keys, 10)));
}

// Absorbs the first block and the associated data.
ALWAYS_INLINE void start(context *ccm, size_t bytes, const uint8_t *ad, size_t ad_bytes, const uint8_t *nonce,
                         size_t nonce_bytes, size_t tag_bytes) {
  uint8_t *mac = BYTES(ccm->mac), *counter = BYTES(ccm->counter);
  // Any nonce has the seven bytes that fill two words; the rest comes with overlapping words.
  store_block(counter,
              (block){ccm_counter_flags(nonce_bytes) | load_word(nonce) << 8, load_word(nonce + 3), 0, 0});
  store_word(counter + nonce_bytes - 3, load_word(nonce + nonce_bytes - 4));
  if (nonce_bytes > 11) store_word(counter + 8, load_word(nonce + 7));
  block first = load_block(counter);
  first.c0 |= ccm_mac_flags(ad_bytes, tag_bytes);
  store_block(mac, first);
  ccm_add_number(mac + 16, bytes);
  if (!ad_bytes) return;

  encrypt_mac(ccm);
  size_t used = ccm_add_ad_length(mac, ad_bytes);
  size_t count = ad_bytes < 16 - used ? ad_bytes : 16 - used;
  xor_bytes(mac + used, mac + used, ad, count);
  for (ad += count, ad_bytes -= count; ad_bytes >= 16; ad += 16, ad_bytes -= 16) {
    encrypt_mac(ccm);
    store_block(mac, xor_blocks(load_block(mac), load_block(ad)));
  }
  if (!ad_bytes) return;
  encrypt_mac(ccm);
  xor_bytes(mac, mac, ad, ad_bytes);
}

ALWAYS_INLINE void fill_caches(context *ccm, uint32_t count) {
  block x = xor_blocks(load_block(ccm->counter), round_key(ccm->keys, 0));
  x.c3 ^= count >> 24 | (count >> 8 & 0xff00) | (count << 8 & 0xff0000);
  block key = round_key(ccm->keys, 1), y = inner_round(x, key);
  ccm->round_1 = MIX(MIX(MIX(key.c0, x.c0, 0), x.c1, 1), x.c2, 2);
  key = round_key(ccm->keys, 2);
  ccm->round_2[0] = MIX(MIX(MIX(key.c0, y.c1, 1), y.c2, 2), y.c3, 3);
  ccm->round_2[1] = MIX(MIX(MIX(key.c1, y.c1, 0), y.c2, 1), y.c3, 2);
  ccm->round_2[2] = MIX(MIX(MIX(key.c2, y.c2, 0), y.c3, 1), y.c1, 3);
  ccm->round_2[3] = MIX(MIX(MIX(key.c3, y.c3, 0), y.c1, 2), y.c2, 3);
}

// Encrypts the MAC in place and returns the key stream of a count.
ALWAYS_INLINE block encrypt_pair(const context *ccm, block *state, uint32_t count) {
  const uint32_t *keys = ccm->keys;
  block key = round_key(keys, 0), mac = xor_blocks(*state, key);
  uint32_t y0 = MIX(ccm->round_1, key.c3 ^ count << 24, 3);
  mac = inner_round(inner_round(mac, round_key(keys, 1)), round_key(keys, 2));
  block stream = {MIX(ccm->round_2[0], y0, 0), MIX(ccm->round_2[1], y0, 3), MIX(ccm->round_2[2], y0, 2),
                  MIX(ccm->round_2[3], y0, 1)};
  ROUND_LOOP
  for (int round = 3; round < 10; round++) {
    key = round_key(keys, round);
    mac = inner_round(mac, key);
    stream = inner_round(stream, key);
  }
  key = round_key(keys, 10);
  *state = last_round(mac, key);
  return last_round(stream, key);
}

// The last block when it is not whole: words, then bytes.
ALWAYS_INLINE void finish_block(context *ccm, uint8_t *out, const uint8_t *in, size_t bytes, int decrypt) {
  uint8_t *mac = BYTES(ccm->mac), *stream = BYTES(ccm->stream);
  size_t i = 0;
  for (; i + 4 <= bytes; i += 4) {
    uint32_t input = load_word(in + i), output = input ^ load_word(stream + i);
    store_word(out + i, output);
    store_word(mac + i, load_word(mac + i) ^ (decrypt ? output : input));
  }
  for (; i < bytes; i++) {
    uint8_t input = in[i], output = input ^ stream[i];
    out[i] = output;
    mac[i] ^= decrypt ? output : input;
  }
}

// Processes the message and returns the whole tag.
ALWAYS_INLINE block process(context *ccm, uint8_t *out, const uint8_t *in, size_t bytes, int decrypt) {
  block mac = load_block(ccm->mac);
  uint32_t count = bytes != 0;
  fill_caches(ccm, 0);
  for (;;) {
    // Keeps GCC from moving the round keys out of the loop, only to spill them.
    __asm__ __inline__("" : "+m"(*ccm));
    block stream = encrypt_pair(ccm, &mac, count);
    if (__builtin_expect(bytes >= 16, 1)) {
      block input = load_block(in), output = xor_blocks(input, stream);
      store_block(out, output);
      mac = xor_blocks(mac, decrypt ? output : input);
      in += 16, out += 16, bytes -= 16, count++;
      if (__builtin_expect(bytes && (count & 0xff), 1)) continue;
    } else if (bytes) {
      store_block(ccm->mac, mac);
      store_block(ccm->stream, stream);
      finish_block(ccm, out, in, bytes, decrypt);
      mac = load_block(ccm->mac);
      bytes = 0;
    } else {
      return xor_blocks(mac, stream);
    }
    int stale = count > 0xff;
    if (!bytes) {
      DSE_PHASE(tag);
      count = 0;
    }
    if (stale) fill_caches(ccm, count);
  }
}

ALWAYS_INLINE void run(context *ccm, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                       size_t ad_bytes, const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes,
                       const uint8_t *key, int decrypt) {
  DSE_PHASE(key_schedule);
  expand_key(ccm->keys, key);
  DSE_PHASE(ad);
  start(ccm, bytes, ad, ad_bytes, nonce, nonce_bytes, tag_bytes);
  if (bytes)
    DSE_PHASE(message);
  else
    DSE_PHASE(tag);
  store_block(ccm->mac, process(ccm, out, in, bytes, decrypt));
}

void ccm_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                 const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  context ccm;
  run(&ccm, out, in, bytes, ad, ad_bytes, nonce, nonce_bytes, tag_bytes, key, 0);
  // A tag has at least four bytes, so its last word may overlap the one before.
  const uint8_t *tag = BYTES(ccm.mac);
  for (size_t i = 0; i < tag_bytes - 4; i += 4) store_word(out + bytes + i, load_word(tag + i));
  store_word(out + bytes + tag_bytes - 4, load_word(tag + tag_bytes - 4));
}

int ccm_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  if (bytes < tag_bytes) return -1;
  bytes -= tag_bytes;
  context ccm;
  run(&ccm, out, in, bytes, ad, ad_bytes, nonce, nonce_bytes, tag_bytes, key, 1);
  return check_tag(BYTES(ccm.mac), in + bytes, tag_bytes, out, bytes);
}
