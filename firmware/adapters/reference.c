// Runs a user's reference implementation, built for RV32, as a Linux program under QEMU.
#include "reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEAP_BYTES = 64 << 20 };
enum { OPENAT = 56, READ = 63, WRITE = 64, EXIT = 93 };
enum { CURRENT_FOLDER = -100, FOR_READING = 0, FOR_CREATING = 0101 };

static buffer operation;

static long linux_call(long number, long first, const void *second, long third) {
  register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a3 __asm__("a3") = 0600;
  register const void *a1 __asm__("a1") = second;
  register long a7 __asm__("a7") = number;
  __asm__ __volatile__("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");
  return a0;
}

void _exit(int status) {
  for (;;) linux_call(EXIT, status, NULL, 0);
}

static int put(char character, FILE *stream) { return linux_call(WRITE, 2, &character, 1); }
static FILE errors = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin = &errors, *const stdout = &errors, *const stderr = &errors;

void abort(void) { _exit(1); }

__attribute__((weak)) void *sbrk(ptrdiff_t bytes) {
  static _Alignas(16) char heap[HEAP_BYTES];
  static ptrdiff_t used;
  if (bytes > HEAP_BYTES - used) return (void *)-1;
  used += bytes;
  return heap + used - bytes;
}

void dse_load(buffer *into, const char *name) {
  const long size =
      linux_call(READ, linux_call(OPENAT, CURRENT_FOLDER, name, FOR_READING), into->data, CAPACITY);
  if (size < 0) _exit(2);
  into->size = size;
}

void dse_save(const char *name, const void *bytes, unsigned long long size) {
  if (size > CAPACITY) _exit(2);
  if (linux_call(WRITE, linux_call(OPENAT, CURRENT_FOLDER, name, FOR_CREATING), bytes, size) != (long)size) {
    _exit(1);
  }
}

int dse_is(const char *name) { return !strcmp((const char *)operation.data, name); }

void dse_reset(void) {
  extern char __tls_base[];
  extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
  __asm__ __volatile__("mv tp, %0" : : "r"(__tls_base));
  for (void (**constructor)(void) = __init_array_start; constructor != __init_array_end; constructor++) {
    (*constructor)();
  }
  dse_load(&operation, "operation");
  dse_perform();
  _exit(0);
}
