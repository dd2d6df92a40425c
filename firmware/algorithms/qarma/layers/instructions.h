// The layers that the core has as instructions of xqarma-blocks. Each takes the place of its software.
#ifndef QARMA_INSTRUCTIONS_H
#define QARMA_INSTRUCTIONS_H

#define BY_HALVES(x, low_result, high_result)                            \
  do {                                                                   \
    uint64_t whole = from_block(x);                                      \
    uint32_t low = whole, high = whole >> 32;                            \
    to_block(x, (uint64_t)(high_result) << 32 | (uint32_t)(low_result)); \
  } while (0)

#if XQARMA_BLOCKS_SBOX
#define sub_cells(x) BY_HALVES(x, qarma_sbox(low), qarma_sbox(high))
#endif
#if XQARMA_BLOCKS_TWEAK
#define update_tweak(x) BY_HALVES(x, qarma_tweak_lo(low, high), qarma_tweak_hi(low, high))
#endif
#if XQARMA_BLOCKS_SHUFFLE
#define shuffle_cells(x) BY_HALVES(x, qarma_shuffle_lo(low, high), qarma_shuffle_hi(low, high))
#endif
#if XQARMA_BLOCKS_INVERSE_SHUFFLE
#define unshuffle_cells(x) BY_HALVES(x, qarma_unshuffle_lo(low, high), qarma_unshuffle_hi(low, high))
#endif
#if XQARMA_BLOCKS_MIX_COLUMNS
#define mix_columns(x) BY_HALVES(x, qarma_mix(low, high), qarma_mix(high, low))
#endif

#endif
