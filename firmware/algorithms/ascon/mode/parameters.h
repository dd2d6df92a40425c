// The parameters of the algorithm that algorithm.toml selected.
#ifndef ASCON_PARAMETERS_H
#define ASCON_PARAMETERS_H

// Version 1.2 reads a lane's bytes as a big-endian number, SP 800-232 as a little-endian one.
#if defined(ASCON_AEAD128) || defined(ASCON_HASH256) || defined(ASCON_XOF128)
#define ASCON_BIG_ENDIAN 0
#else
#define ASCON_BIG_ENDIAN 1
#endif

#define ASCON_ROUNDS_A 12
#define ASCON_TAG_BYTES 16

#if defined(ASCON_128)
#define ASCON_IV 0x80400c0600000000
#define ASCON_KEY_BYTES 16
#define ASCON_RATE 8
#define ASCON_ROUNDS_B 6

#elif defined(ASCON_128A)
#define ASCON_IV 0x80800c0800000000
#define ASCON_KEY_BYTES 16
#define ASCON_RATE 16
#define ASCON_ROUNDS_B 8

#elif defined(ASCON_80PQ)
#define ASCON_IV 0xa0400c0600000000
#define ASCON_KEY_BYTES 20
#define ASCON_RATE 8
#define ASCON_ROUNDS_B 6

#elif defined(ASCON_AEAD128)
#define ASCON_IV 0x00001000808c0001
#define ASCON_KEY_BYTES 16
#define ASCON_RATE 16
#define ASCON_ROUNDS_B 8

// The hash functions have no key. ASCON_FIRST_STATE is their IV after the first permutation.
#elif defined(ASCON_HASH)
#define ASCON_IV 0x00400c0000000100
#define ASCON_ROUNDS_B 12
#define ASCON_DIGEST_BYTES 32
#define ASCON_FIRST_STATE \
  0xee9398aadb67f03d, 0x8bb21831c60f1002, 0xb48a92db98d5da62, 0x43189921b8f8e3e8, 0x348fa5c9d525e140

#elif defined(ASCON_HASHA)
#define ASCON_IV 0x00400c0400000100
#define ASCON_ROUNDS_B 8
#define ASCON_DIGEST_BYTES 32
#define ASCON_FIRST_STATE \
  0x01470194fc6528a6, 0x738ec38ac0adffa7, 0x2ec8e3296c76384c, 0xd6f6a54d7f52377d, 0xa13c42a223be8d87

#elif defined(ASCON_XOF)
#define ASCON_IV 0x00400c0000000000
#define ASCON_ROUNDS_B 12
#define ASCON_FIRST_STATE \
  0xb57e273b814cd416, 0x2b51042562ae2420, 0x66a3a7768ddf2218, 0x5aad0a7a8153650c, 0x4f3e0e32539493b6

#elif defined(ASCON_HASH256)
#define ASCON_IV 0x0000080100cc0002
#define ASCON_ROUNDS_B 12
#define ASCON_DIGEST_BYTES 32
#define ASCON_FIRST_STATE \
  0x9b1e5494e934d681, 0x4bc3a01e333751d2, 0xae65396c6b34b81a, 0x3c7fd4a4d56a4db3, 0x1a5c464906c5976d

#elif defined(ASCON_XOF128)
#define ASCON_IV 0x0000080000cc0003
#define ASCON_ROUNDS_B 12
#define ASCON_FIRST_STATE \
  0xda82ce768d9447eb, 0xcc7ce6c75f1ef969, 0xe7508fd780085631, 0x0ee0ea53416b58cc, 0xe0547524db6f0bde
#endif

// The constant of the first of `rounds` rounds. Each next one is 15 less, and the last is 0x4b.
#define ASCON_FIRST_CONSTANT(rounds) (0x3c + 15 * (rounds))

#endif
