// Output by semihosting, which QEMU or a debugger serves.

#ifndef BOARD_H
#define BOARD_H

void board_print(const char *text);

// Any status but 0 is a failure.
__attribute__((noreturn)) void board_exit(int status);

#endif
