//! What each board's own code does: the stack's guard, the clocks, and the flash drivers.

use farwalk_tests::qemu::{BOARDS, EMCRAFT, MICROBIT};

#[test]
#[ignore = "needs QEMU"]
fn a_stack_overflow_faults_and_leaves_the_arena_alone() {
    const RAM: u32 = 0x2000_0000;
    const EXCEPTION: u32 = 0x1ff;
    const MPU_FAULTS: u64 = 0xe000_ed28;
    const HARD_FAULT: u32 = 3;
    for board in BOARDS {
        let mut qemu = board.build("overflow").boot_console(None);
        assert_eq!(qemu.read_line(), "descending\n");
        qemu.leave_console();
        assert!((0..10_000).any(|_| qemu.register("XPSR") & EXCEPTION == HARD_FAULT), "{board:?}");
        // It was the first frame below the RAM that faulted.
        assert!((RAM - 512..RAM).contains(&qemu.register("R13")), "{board:?}");
        // A Cortex-M3 says that it was the MPU that refused.
        assert!(board == MICROBIT || qemu.memory(MPU_FAULTS..MPU_FAULTS + 4)[0] != 0, "{board:?}");
        assert!(qemu.is_arena_untouched(), "{board:?}");
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_flash_drivers_cross_pages_erase_only_their_sector_and_stay_in_bounds() {
    for board in [MICROBIT, EMCRAFT] {
        let mut qemu = board.build("flash").boot_console(None);
        assert_eq!(qemu.read_line(), "Ok([true, true, true])\n", "{board:?}");
        for error in ["OutOfBounds", "OutOfBounds", "OutOfBounds", "NotAligned"] {
            assert_eq!(qemu.read_line(), format!("Err({error})\n"), "{board:?}");
        }
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_emcraft_starts_its_pll_and_sets_its_rates_by_the_divisor_of_the_bus() {
    let mut qemu = EMCRAFT.build("clock").boot_console(None);
    // The bus runs at 142 MHz / 8. That is 9.6 times 16 ticks a bit, and under twice 20 MHz.
    let settings =
        ["PLL control: 0", "standby: 0", "UART divisor: 10", "SPI divider: 0", "SPI clock mode: 1"];
    for setting in settings {
        assert_eq!(qemu.read_line().trim_end(), setting);
    }
}
