// The sponge on the state of Xkeccak. The unit's cursor follows `position`.
#include "dse.h"
#include "sponge.h"

void sponge_start(Sponge *sponge, size_t rate) {
  DSE_PHASE(keccak);
  xkeccak_clear();
  sponge->lane[0] = sponge->lane[1] = 0;
  sponge->rate = rate;
  sponge->position = 0;
}

void sponge_absorb(Sponge *sponge, const uint8_t *bytes, size_t count) {
  DSE_PHASE(keccak);
  const size_t rate = sponge->rate;
  size_t position = sponge->position;
  while (count) {
    if (position % 8 || count < 8) {
      ((uint8_t *)sponge->lane)[position++ % 8] = *bytes++;
      count--;
      if (position % 8) continue;
      xkeccak_absorb(sponge->lane[0], sponge->lane[1]);
      sponge->lane[0] = sponge->lane[1] = 0;
    } else {
      const size_t taken = (count < rate - position ? count : rate - position) & ~7u;
      const uint8_t *const end = bytes + taken;
      do xkeccak_absorb(load_word(bytes), load_word(bytes + 4));
      while ((bytes += 8) != end);
      count -= taken, position += taken;
    }
    if (position == rate) {
      xkeccak_permute();
      position = 0;
    }
  }
  sponge->position = position;
}

void sponge_finish(Sponge *sponge, uint8_t suffix) {
  DSE_PHASE(keccak);
  ((uint8_t *)sponge->lane)[sponge->position % 8] = suffix;
  xkeccak_absorb(sponge->lane[0], sponge->lane[1]);
  xkeccak_seek(sponge->rate / 4 - 2);
  xkeccak_absorb(0, 0x80000000);
  sponge->position = sponge->rate;
}

void sponge_squeeze(Sponge *sponge, uint8_t *bytes, size_t count) {
  DSE_PHASE(keccak);
  const size_t rate = sponge->rate;
  size_t position = sponge->position;
  while (count) {
    if (position == rate) {
      xkeccak_permute();
      position = 0;
    }
    if (count < 4) {
      for (uint32_t word = xkeccak_squeeze(); count--; word >>= 8) *bytes++ = word;
      return;
    }
    const size_t given = (count < rate - position ? count : rate - position) & ~3u;
    const uint8_t *const end = bytes + given;
    if (given % 8) store_word(bytes, xkeccak_squeeze()), bytes += 4;
    for (; bytes != end; bytes += 8) {
      store_word(bytes, xkeccak_squeeze());
      store_word(bytes + 4, xkeccak_squeeze());
    }
    count -= given, position += given;
  }
  sponge->position = position;
}
