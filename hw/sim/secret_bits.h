// Which bits of a value depend on a secret, and how the core's own arithmetic passes them on.
#pragma once

#include <cstdint>
#include <utility>

struct Secrecy {
  uint32_t bits = 0;
  uint16_t sources = 0;  // which secrets: see Taint

  explicit operator bool() const { return bits; }
  Secrecy with(uint32_t other_bits) const { return other_bits ? Secrecy{other_bits, sources} : Secrecy{}; }
  Secrecy operator|(Secrecy other) const { return {bits | other.bits, uint16_t(sources | other.sources)}; }
  Secrecy whole() const { return with(bits ? ~0u : 0); }
};

struct Operand {
  uint32_t value;
  Secrecy secret;

  // Over all values of the secret bits.
  uint32_t lowest() const { return value & ~secret.bits; }
  uint32_t highest() const { return value | secret.bits; }
  Operand inverted() const { return {~value, secret}; }
  Operand as_signed() const { return {value ^ 0x80000000, secret}; }  // for comparing as unsigned
};

namespace secret_bits {

inline bool can_change_equality(Operand a, Operand b) {
  const uint32_t secret = a.secret.bits | b.secret.bits;
  return secret && !((a.value ^ b.value) & ~secret);
}

inline bool can_change_order(Operand a, Operand b) {
  return a.lowest() < b.highest() && a.highest() >= b.lowest();
}

inline bool can_change_branch(uint32_t funct3, Operand a, Operand b) {
  if (funct3 < 4) return can_change_equality(a, b);
  return funct3 < 6 ? can_change_order(a.as_signed(), b.as_signed()) : can_change_order(a, b);
}

// A carry is secret if the smallest and the largest operands give different ones.
inline uint32_t of_sum(Operand a, Operand b, uint32_t carry) {
  const uint32_t carries = (a.lowest() + b.lowest() + carry) ^ (a.highest() + b.highest() + carry);
  return a.secret.bits | b.secret.bits | carries;
}

inline uint32_t of_and(Operand a, Operand b) {
  return (a.secret.bits | b.secret.bits) & a.highest() & b.highest();
}

inline uint32_t of_or(Operand a, Operand b) { return of_and(a.inverted(), b.inverted()); }

inline uint32_t rotated_right(uint32_t word, uint32_t by) { return word >> (by & 31) | word << (-by & 31); }

// The result of an OP or OP-IMM instruction, whose immediate is `b`. What has no rule here is secret
// throughout if any bit of an operand is.
inline uint32_t of_result(uint32_t word, Operand a, Operand b) {
  const uint32_t funct3 = word >> 12 & 7, either = a.secret.bits | b.secret.bits;
  const bool immediate = !(word & 0x20), shifts = (funct3 & 3) == 1;
  const uint32_t funct7 = immediate && !shifts ? 0 : word >> 25;
  const bool same_register = !immediate && (word >> 15 & 31) == (word >> 20 & 31);
  if (!either) return 0;
  if (shifts && b.secret.bits & 31) return ~0u;
  const uint32_t by = b.value & 31;
  switch (funct7 << 4 | funct3) {
    case 0x000:  // add
      return same_register ? either << 1 : of_sum(a, b, 0);
    case 0x200:  // sub
      return same_register ? 0 : of_sum(a, b.inverted(), 1);
    case 0x002:  // slt
      return can_change_order(a.as_signed(), b.as_signed());
    case 0x003:  // sltu
      return can_change_order(a, b);
    case 0x004:  // xor
    case 0x204:  // xnor
      return same_register ? 0 : either;
    case 0x006:
      return of_or(a, b);
    case 0x206:  // orn
      return of_or(a, b.inverted());
    case 0x007:
      return of_and(a, b);
    case 0x207:  // andn
      return of_and(a, b.inverted());
    case 0x001:
      return a.secret.bits << by;
    case 0x005:
      return a.secret.bits >> by;
    case 0x205:
      return static_cast<int32_t>(a.secret.bits) >> by;
    case 0x305:
      return rotated_right(a.secret.bits, by);
    case 0x301:  // rol; with an immediate these are the counts and the sign extensions
      return immediate ? ~0u : rotated_right(a.secret.bits, -by);
    case 0x044:  // pack, zext.h
      return (a.secret.bits & 0xFFFF) | b.secret.bits << 16;
    case 0x047:  // packh
      return (a.secret.bits & 0xFF) | (b.secret.bits & 0xFF) << 8;
    case 0x345:  // rev8, among the other reversals
      return immediate && by == 24 ? __builtin_bswap32(a.secret.bits) : ~0u;
    case 0x010:  // mul: no bit reaches a lower one
      return a.highest() && b.highest() ? either | -either : 0;
    default:
      return ~0u;
  }
}

}  // namespace secret_bits
