//! What every Cortex-M does alike: sleep, and guard the stack.

use cortex_m::interrupt::InterruptNumber;
use cortex_m::peripheral::{MPU, NVIC};

/// Sleeps forever.
pub fn halt() -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}

/// Halts after a stack overflow. The default handler would itself need stack, and lock the CPU up.
#[unsafe(naked)]
#[unsafe(export_name = "HardFault")]
extern "C" fn hard_fault() -> ! {
    core::arch::naked_asm!("2: wfi", "b 2b")
}

/// An interrupt's number, for a board that has no crate to name it.
#[derive(Clone, Copy)]
pub struct Interrupt(pub(crate) u16);

// SAFETY: only the boards' drivers make one, each from a constant of its own.
unsafe impl InterruptNumber for Interrupt {
    fn number(self) -> u16 {
        self.0
    }
}

/// Sleeps until `is_ready` returns true. Whatever makes it true must also raise `interrupt`.
///
/// A pending interrupt ends `wfi` even while all are disabled. So the interrupt needs no handler,
/// and is not lost if it comes between the test and the sleep.
pub fn sleep_until(interrupt: impl InterruptNumber, mut is_ready: impl FnMut() -> bool) {
    cortex_m::interrupt::free(|_| {
        // SAFETY: the interrupt is masked again before interrupts are enabled, so no handler runs.
        unsafe { NVIC::unmask(interrupt) };
        while !is_ready() {
            cortex_m::asm::wfi();
            NVIC::unpend(interrupt);
        }
        NVIC::mask(interrupt);
    });
}

/// Has the memory protection unit (MPU) forbid the 16 MiB below the stack, so that an overflow
/// faults. This is for a board whose bus may ignore an access there.
pub fn guard_stack(mpu: MPU) {
    const GUARD_SIZE_LOG2: u32 = 24;
    const REGION_ENABLE: u32 = 1 << 0;
    // The size field begins at bit 1, and a value of n means 2^(n + 1) bytes.
    const REGION_SIZE: u32 = (GUARD_SIZE_LOG2 - 1) << 1;
    const CONTROL_ENABLE: u32 = 1 << 0;
    const CONTROL_ALLOW_THE_REST: u32 = 1 << 2;
    unsafe extern "C" {
        static _stack_end: u8;
    }

    // An MPU region must start at a multiple of its size. This one does, as the RAM starts at one.
    let guard = (&raw const _stack_end).addr() as u32 - (1 << GUARD_SIZE_LOG2);
    // SAFETY: nothing lies there. A region without permission bits allows no access.
    unsafe {
        mpu.rnr.write(0);
        mpu.rbar.write(guard);
        mpu.rasr.write(REGION_SIZE | REGION_ENABLE);
        mpu.ctrl.write(CONTROL_ALLOW_THE_REST | CONTROL_ENABLE);
    }
    cortex_m::asm::dsb();
    cortex_m::asm::isb();
}
