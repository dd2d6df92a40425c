// One memory port: wait states, and the check bits that SecureIbex wants with each word.
#pragma once

#include <random>

#include "job.h"

struct Response {
  uint32_t data = 0;
  bool error = false;
};

// The inverted Hsiao (39, 32) code of Ibex's buses.
inline uint8_t check_bits(uint32_t word) {
  constexpr uint32_t kMasks[] = {0x2606BD25, 0xDEBA8050, 0x413D89AA, 0x31234ED1,
                                 0xC2C1323B, 0x2DCC624C, 0x98505586};
  uint8_t bits = 0;
  for (int i = 0; i < 7; i++) bits |= __builtin_parity(word & kMasks[i]) << i;
  return bits ^ 0x2A;
}

// The core's inputs for the next cycle.
struct PortPins {
  uint8_t &ready, &valid;
  uint32_t &data;
  uint8_t &check, &error;
};

// A memory that serves one transfer at a time, and answers 1 + wait_states cycles after the grant.
// Like an SRAM, it holds its output between reads.
class Port {
 public:
  Port(const Settings &settings, PortPins pins, uint32_t stream)
      : settings_(settings), pins_(pins), random_(2 * settings.jitter_seed + stream) {
    pins_.ready = true;
    pins_.valid = pins_.error = false;
    drive(0);
  }

  uint32_t held() const { return pins_.data; }

  void accept(Response response) {
    response_ = response;
    countdown_ = 1 + (settings_.jitter_seed ? draw(settings_.wait_states + 1) : settings_.wait_states);
  }

  void tick() {
    const bool answers = countdown_ && --countdown_ == 0;
    pins_.valid = answers;
    pins_.error = answers && response_.error;
    pins_.ready = countdown_ == 0 && !(settings_.jitter_seed && draw(4) == 0);
    if (answers) drive(response_.data);
  }

 private:
  void drive(uint32_t word) {
    pins_.data = word;
    pins_.check = settings_.bus_ecc ? check_bits(word) : 0;
  }

  uint32_t draw(uint32_t bound) { return (random_() >> 8) % bound; }

  const Settings &settings_;
  PortPins pins_;
  std::minstd_rand random_;
  Response response_;
  uint32_t countdown_ = 0;
};
