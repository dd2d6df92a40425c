#include <stdint.h>

#include "dse.h"

enum { TIME_LOW, TIME_HIGH, COMPARE_LOW, COMPARE_HIGH };
enum { TIMER_INTERRUPT = 1 << 7 };

// Returns 1 if the core woke before its time. Interrupts stay off in mstatus, so waking takes no trap.
int dse_sleep(uint32_t cycles) {
  volatile uint32_t *timer = (volatile uint32_t *)DSE_TIMER;
  const uint32_t alarm = timer[TIME_LOW] + cycles;
  timer[COMPARE_LOW] = alarm;
  __asm__ __volatile__(
      "csrs mie, %0\n"
      "wfi\n"
      "csrc mie, %0"
      :
      : "r"(TIMER_INTERRUPT)
      : "memory");
  return timer[TIME_LOW] < alarm;
}
