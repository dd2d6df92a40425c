#include "core_portme.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "dse.h"

// The seeds of CoreMark's performance run; then the iterations, and 0 for all three kernels.
volatile ee_s32 seed1_volatile = 0, seed2_volatile = 0, seed3_volatile = 0x66;
volatile ee_s32 seed4_volatile, seed5_volatile = 0;

ee_u32 default_num_contexts = 1;

static CORE_TICKS started, stopped;
static bool validated;

int main(void);

// 0 if CoreMark found its own checksums right.
int coremark_run(unsigned iterations) {
  seed4_volatile = iterations;
  main();
  return !validated;
}

// CoreMark's main always returns 0, and gives its verdict only in words.
int ee_printf(const char *format, ...) {
  static const char verdict[] = "Correct operation validated";
  validated |= strncmp(format, verdict, sizeof verdict - 1) == 0;
  va_list arguments;
  va_start(arguments, format);
  const int length = vprintf(format, arguments);
  va_end(arguments);
  return length;
}

// The core's own count goes to the log, as a check on the testbench's.
static CORE_TICKS read_mcycle(void) {
  CORE_TICKS ticks;
  __asm__ __volatile__("csrr %0, mcycle" : "=r"(ticks));
  return ticks;
}

void start_time(void) {
  started = read_mcycle();
  dse_region_begin();
}

void stop_time(void) {
  dse_region_end();
  stopped = read_mcycle();
}

CORE_TICKS get_time(void) { return stopped - started; }

ee_u32 time_in_secs(CORE_TICKS ticks) {
  (void)ticks;
  return 0;
}

void portable_init(core_portable *port, int *argc, char *argv[]) { (void)port, (void)argc, (void)argv; }

void portable_fini(core_portable *port) { (void)port; }
