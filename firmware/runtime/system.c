// What the C library, and other people's code, ask of a system. An upload may bring its own of each.
//
// There is one process and no file but the standard streams. A clock tick is a cycle, as at 1 MHz. Random
// bytes are the same in every run.
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>

#define WEAK __attribute__((weak))

enum { INPUT, OUTPUT, ERRORS, RANDOM };

static int refuse(int cause) {
  errno = cause;
  return -1;
}

static uint64_t cycles(void) {
  uint32_t high, low, again;
  do {
    __asm__ __volatile__("csrr %0, mcycleh; csrr %1, mcycle; csrr %2, mcycleh"
                         : "=r"(high), "=r"(low), "=r"(again));
  } while (high != again);
  return (uint64_t)high << 32 | low;
}

WEAK clock_t times(struct tms *spent) {
  *spent = (struct tms){.tms_utime = cycles()};
  return spent->tms_utime;
}

WEAK int gettimeofday(struct timeval *time, void *zone) {
  const uint64_t now = cycles();
  *time = (struct timeval){.tv_sec = now / 1000000, .tv_usec = now % 1000000};
  return 0;
}

static void fill(unsigned char *bytes, size_t length) {
  static uint32_t state = 1;
  while (length--) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    *bytes++ = state >> 24;
  }
}

WEAK void randombytes(unsigned char *bytes, unsigned long long length) { fill(bytes, length); }

WEAK int getentropy(void *bytes, size_t length) {
  fill(bytes, length);
  return 0;
}

WEAK int open(const char *path, int flags, ...) {
  return strcmp(path, "/dev/urandom") && strcmp(path, "/dev/random") ? refuse(ENOENT) : RANDOM;
}

WEAK ssize_t read(int file, void *bytes, size_t length) {
  if (file == INPUT) return fread(bytes, 1, length, stdin);
  if (file != RANDOM) return refuse(EBADF);
  fill(bytes, length);
  return length;
}

WEAK ssize_t write(int file, const void *bytes, size_t length) {
  return file == OUTPUT || file == ERRORS ? (ssize_t)fwrite(bytes, 1, length, stdout) : refuse(EBADF);
}

WEAK int close(int file) { return 0; }
WEAK int isatty(int file) { return file <= ERRORS; }
WEAK off_t lseek(int file, off_t offset, int from) { return refuse(ESPIPE); }
WEAK int fstat(int file, struct stat *facts) { return refuse(ENOSYS); }
WEAK int stat(const char *path, struct stat *facts) { return refuse(ENOENT); }
WEAK int unlink(const char *path) { return refuse(ENOENT); }

WEAK pid_t getpid(void) { return 1; }
WEAK int kill(pid_t process, int signal) { abort(); }
WEAK int sigprocmask(int how, const sigset_t *set, sigset_t *before) { return 0; }

// Embench's board support. The testbench measures between the two triggers.
WEAK void initialise_board(void) {}
WEAK void start_trigger(void) {}
WEAK void stop_trigger(void) {}
