// Puts the state in the registers X0_HI to X4_LO for the length of an asm statement. The compiler
// then leaves it there between statements, so that no block loads, stores or moves it.

#define QUOTE(text) #text
#define NAME(macro) QUOTE(macro)
#define BIND(variable, place, value) register uint32_t variable __asm__(NAME(place)) = (value)

#define LANES                                                                                             \
  "+r"(x0_hi), "+r"(x0_lo), "+r"(x1_hi), "+r"(x1_lo), "+r"(x2_hi), "+r"(x2_lo), "+r"(x3_hi), "+r"(x3_lo), \
      "+r"(x4_hi), "+r"(x4_lo)

// Runs `statement` with the state in the kernel's registers.
#define WITH_LANES(s, statement)        \
  do {                                  \
    BIND(x0_hi, X0_HI, (s)->x[0].hi);   \
    BIND(x0_lo, X0_LO, (s)->x[0].lo);   \
    BIND(x1_hi, X1_HI, (s)->x[1].hi);   \
    BIND(x1_lo, X1_LO, (s)->x[1].lo);   \
    BIND(x2_hi, X2_HI, (s)->x[2].hi);   \
    BIND(x2_lo, X2_LO, (s)->x[2].lo);   \
    BIND(x3_hi, X3_HI, (s)->x[3].hi);   \
    BIND(x3_lo, X3_LO, (s)->x[3].lo);   \
    BIND(x4_hi, X4_HI, (s)->x[4].hi);   \
    BIND(x4_lo, X4_LO, (s)->x[4].lo);   \
    statement;                          \
    (s)->x[0] = (lane_t){x0_hi, x0_lo}; \
    (s)->x[1] = (lane_t){x1_hi, x1_lo}; \
    (s)->x[2] = (lane_t){x2_hi, x2_lo}; \
    (s)->x[3] = (lane_t){x3_hi, x3_lo}; \
    (s)->x[4] = (lane_t){x4_hi, x4_lo}; \
  } while (0)
