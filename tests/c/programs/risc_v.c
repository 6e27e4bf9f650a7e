// The example's board.h, for QEMU's emulation of a RISC-V Linux process.

#include <stdint.h>

#include "board.h"

enum { SYS_WRITE = 64, SYS_EXIT = 93, STDOUT = 1 };

int main(void);

static void call_linux(uintptr_t call, uintptr_t first, uintptr_t second, uintptr_t third) {
    register uintptr_t a7 __asm__("a7") = call, a0 __asm__("a0") = first;
    register uintptr_t a1 __asm__("a1") = second, a2 __asm__("a2") = third;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void board_print(const char *text) {
    for (; *text != '\0'; text++) {
        call_linux(SYS_WRITE, STDOUT, (uintptr_t)text, 1);
    }
}

void board_exit(int status) {
    for (;;) {
        call_linux(SYS_EXIT, (uintptr_t)status, 0, 0);
    }
}

__asm__(".globl _start\n"
        "_start:\n"
        ".option push\n"
        ".option norelax\n"
        "la gp, __global_pointer$\n"
        ".option pop\n"
        "call main\n"
        "call board_exit\n");
