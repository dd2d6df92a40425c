// Walks over the whole blocks of a buffer.
#ifndef ASCON_BLOCKS_H
#define ASCON_BLOCKS_H

#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

// Runs `body` for each of the bytes / rate blocks and `advance` to step the pointers, one of which
// is `cursor`. Both may use `offset`: the block's distance from the pointers, or how far to step.
#define BLOCK_LOOP(cursor, bytes, rate, body, advance)                                  \
  for (const uint8_t *end = (cursor) + ((bytes) & -(size_t)(rate)); (cursor) != end;) { \
    size_t offset = 0;                                                                  \
    body;                                                                               \
    offset = (rate);                                                                    \
    advance;                                                                            \
  }

#if defined(UNROLL) && UNROLL > 1

// Where a block takes a dozen cycles, the loop's own five are worth unrolling for.
#define FOR_EACH_BLOCK(cursor, bytes, rate, body, advance)                                      \
  do {                                                                                          \
    BLOCK_LOOP(                                                                                 \
        cursor, bytes, UNROLL *(rate),                                                          \
        UNROLLED(UNROLL) for (; offset < UNROLL * (rate); offset += (rate)) { body; }, advance) \
    BLOCK_LOOP(cursor, (bytes) % (UNROLL * (rate)), rate, body, advance)                        \
  } while (0)

#else
#define FOR_EACH_BLOCK BLOCK_LOOP
#endif

#endif
