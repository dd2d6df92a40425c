// The C library's standard streams, on Simple System's character port.
#include <stdio.h>

#include "dse.h"

static int put(char character, FILE *stream) {
  (void)stream;
  *(volatile unsigned *)DSE_CHAR_OUT = (unsigned char)character;
  return (unsigned char)character;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);

__attribute__((weak)) FILE *const stdin = &console;
__attribute__((weak)) FILE *const stdout = &console;
__attribute__((weak)) FILE *const stderr = &console;
