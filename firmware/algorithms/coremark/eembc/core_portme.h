// What CoreMark asks of a platform. The testbench does the timing, so there is no clock and no float.
#ifndef CORE_PORTME_H
#define CORE_PORTME_H

#include <stddef.h>
#include <stdint.h>

#define HAS_FLOAT 0
#define HAS_STDIO 0
#define HAS_PRINTF 0
#define MAIN_HAS_NOARGC 1
#define MAIN_HAS_NORETURN 0
#define MULTITHREAD 1
#define SEED_METHOD SEED_VOLATILE
#define MEM_METHOD MEM_STACK
#define MEM_LOCATION "stack"
#define COMPILER_VERSION "GCC " __VERSION__
#define COMPILER_FLAGS "see the log of the compile step"

typedef uint8_t ee_u8;
typedef int16_t ee_s16;
typedef uint16_t ee_u16;
typedef int ee_s32;
typedef unsigned ee_u32;
typedef uintptr_t ee_ptr_int;
typedef size_t ee_size_t;
typedef ee_u32 CORE_TICKS;

typedef struct {
  ee_u8 unused;
} core_portable;

#define align_mem(pointer) ((void *)(((ee_ptr_int)(pointer) + 3) & ~(ee_ptr_int)3))

extern ee_u32 default_num_contexts;

void portable_init(core_portable *port, int *argc, char *argv[]);
void portable_fini(core_portable *port);
int ee_printf(const char *format, ...);

#endif
