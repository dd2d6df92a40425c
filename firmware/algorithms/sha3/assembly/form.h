// The form of the state in permute.S.
//
// A lane is two words, its even bits and then its odd bits, so that a 64-bit rotation is two of 32 bits.
// Without Zbkb's andn, six lanes are stored inverted. That turns most of chi's AND NOT into an AND or an
// OR; of all 2^25 choices, none leaves fewer than this one's six inversions for 25 lanes.
#ifndef KECCAK_FORM_H
#define KECCAK_FORM_H

#if ZBKB
#define INVERTED_LANES 0
#else
#define INVERTED_LANES 0x424182
#endif

#endif
