//! The SmartFusion2's clocks, which are started in the same order as in Emcraft's U-Boot.

use vcell::VolatileCell;

/// The design in the FPGA sets the CPU's rate, and software cannot read it. This is QEMU's rate,
/// and that of some of Emcraft's modules. Others run at 160 or 166 MHz, and need their rate here.
const CORE_HZ: u32 = 142_000_000;

/// `MSSDDR_PLL_STATUS_HIGH_CR` in the vendor's sources.
const PLL_CONTROL: *const VolatileCell<u32> = 0x4003_8094 as _;
/// `MSSDDR_FACC1_CR` in the vendor's sources.
const CLOCK_CONTROL: *const VolatileCell<u32> = 0x4003_8098 as _;
/// `MSSDDR_PLL_STATUS` in the vendor's sources.
const PLL_STATUS: *const VolatileCell<u32> = 0x4003_8150 as _;

const PLL_BYPASS: u32 = 1 << 0;
/// Emcraft's modules supply the PLL with 3.3 V, but a design may have this bit set all the same.
const PLL_SUPPLY_IS_2_5_V: u32 = 1 << 2;
const STATUS_FPGA_PLL_LOCKED: u32 = 1 << 0;
const STATUS_MAIN_PLL_LOCKED: u32 = 1 << 1;
const CLOCK_BUS_DIVISOR_SHIFT: u32 = 2;
const CLOCK_CORE_DIVISOR_SHIFT: u32 = 9;
const CLOCK_USE_STANDBY: u32 = 1 << 12;

/// Moves the chip from its standby clock to the main PLL, which the FPGA's own PLL feeds. Returns
/// the rate of APB 0, the bus that the UART and the SPI controller are on.
///
/// # Safety
///
/// No peripheral may be in use.
pub(super) unsafe fn start() -> u32 {
    // SAFETY: these are three of the system registers, and nothing else uses them.
    let (pll, clocks, status) = unsafe { (&*PLL_CONTROL, &*CLOCK_CONTROL, &*PLL_STATUS) };
    pll.set(pll.get() & !PLL_SUPPLY_IS_2_5_V);
    while status.get() & STATUS_FPGA_PLL_LOCKED == 0 {}
    pll.set(pll.get() & !PLL_BYPASS);
    while status.get() & STATUS_MAIN_PLL_LOCKED == 0 {}
    clocks.set(clocks.get() & !CLOCK_USE_STANDBY);

    let pll_hz = CORE_HZ * divisor(clocks.get() >> CLOCK_CORE_DIVISOR_SHIFT);
    pll_hz / divisor(clocks.get() >> CLOCK_BUS_DIVISOR_SHIFT)
}

/// Decodes the divisor in the lowest three bits. The codes 3 and 7 are not used.
fn divisor(bits: u32) -> u32 {
    match bits & 0b111 {
        1 => 2,
        2 => 4,
        4 => 8,
        5 => 16,
        6 => 32,
        _ => 1,
    }
}
