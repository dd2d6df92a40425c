// The C library's standard streams, on the program's input and Simple System's character port.
#include <stdio.h>

#include "dse.h"

static int put(char character, FILE *stream) {
  (void)stream;
  *(volatile unsigned *)DSE_CHAR_OUT = (unsigned char)character;
  return (unsigned char)character;
}

static int get(FILE *stream) {
  static unsigned position;
  (void)stream;
  return position < dse_input_bytes ? dse_input[position++] : _FDEV_EOF;
}

// Two streams, so that a program that only prints is not charged for reading.
static FILE input = FDEV_SETUP_STREAM(NULL, get, NULL, _FDEV_SETUP_READ);
static FILE output = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);

__attribute__((weak)) FILE *const stdin = &input;
__attribute__((weak)) FILE *const stdout = &output;
__attribute__((weak)) FILE *const stderr = &output;
