//! The panic handler and the memory helpers that compiled Rust needs. None of them is a global
//! symbol of the archive, so they cannot clash with the program's own.

/// No call reaches this: a test checks that the optimiser leaves it out of every archive.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

// On Arm the compiler calls `__aeabi_memcpy` and its like in place of C's own functions. Newlib has
// them, but libgcc and small C libraries do not. So these forward to C's functions, each from a
// section of its own that the linker can drop.
#[cfg(all(target_arch = "arm", target_os = "none"))]
core::arch::global_asm!(
    // The macro also defines the names that end in 4 and 8, which are for aligned memory.
    ".macro forward helper, function, setup",
    "    .section .text.\\helper, \"ax\", %progbits",
    "    .p2align 1",
    "    .irp name, \\helper, \\helper\\()4, \\helper\\()8",
    "        .type \\name, %function",
    "        \\name:",
    "    .endr",
    "    push {{r4, lr}}",
    "    \\setup",
    "    bl \\function",
    "    pop {{r4, pc}}",
    ".endm",
    // memclr takes (to, size) and Arm's memset (to, size, byte), but C's memset takes (to, byte,
    // size).
    ".macro zero_byte",
    "    movs r2, r1",
    "    movs r1, #0",
    ".endm",
    ".macro swap_byte_and_size",
    "    movs r3, r1",
    "    movs r1, r2",
    "    movs r2, r3",
    ".endm",
    "forward __aeabi_memcpy, memcpy",
    "forward __aeabi_memmove, memmove",
    "forward __aeabi_memclr, memset, zero_byte",
    "forward __aeabi_memset, memset, swap_byte_and_size",
);
