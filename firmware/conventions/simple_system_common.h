// Simple System's own header, but the compiler may move no load or store across pcount_enable.
#ifndef DSE_SIMPLE_SYSTEM_COMMON_H
#define DSE_SIMPLE_SYSTEM_COMMON_H

#define pcount_enable dse_unordered_pcount_enable
#include_next <simple_system_common.h>
#undef pcount_enable

static __inline__ __attribute__((always_inline)) void pcount_enable(int enable) {
  __asm__ __volatile__("csrw mcountinhibit, %0" : : "r"(enable ? 0 : -1) : "memory");
}

#endif
