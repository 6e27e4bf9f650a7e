// The start-up code of a Cortex-M, and output through the debugger or QEMU that runs it.

#include "board.h"

#include <stdint.h>

// The operations and exit reasons of Arm's semihosting.
enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18 };
enum { EXIT_BY_APPLICATION = 0x20026, EXIT_BY_ERROR = 0x20023 };

// The register that switches the floating-point unit on.
#define CPACR (*(volatile uint32_t *)0xe000ed88)
#define CPACR_FPU_ACCESS (0xfu << 20)

// link.ld defines these addresses.
extern uint32_t stack_top[], data_in_flash[], data_start[], data_end[], bss_start[], bss_end[];

int main(void);
void reset(void);

static void call_host(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void board_print(const char *text) {
    call_host(SYS_WRITE0, (uintptr_t)text);
}

void board_exit(int status) {
    for (;;) {
        call_host(SYS_EXIT, status == 0 ? EXIT_BY_APPLICATION : EXIT_BY_ERROR);
    }
}

static void fault(void) {
    board_print("the processor faulted\n");
    board_exit(1);
}

void reset(void) {
#ifdef __ARM_FP
    CPACR |= CPACR_FPU_ACCESS;
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
    __builtin_memcpy(data_start, data_in_flash, (uintptr_t)data_end - (uintptr_t)data_start);
    __builtin_memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    board_exit(main());
}

// The vector table: the top of the stack, and the handlers of reset, NMI and hard fault.
__attribute__((section(".vectors"), used)) static const uintptr_t vectors[] = {
    (uintptr_t)stack_top, (uintptr_t)reset, (uintptr_t)fault, (uintptr_t)fault};
