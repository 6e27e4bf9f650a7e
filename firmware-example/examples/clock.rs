//! Starts the SmartFusion2 from its standby clock, for the test of its clocks. QEMU has no such
//! state, so this program first makes it, and afterwards prints what the drivers have set.

#![no_std]
#![no_main]

use embedded_io::Write;
use farwalk_firmware::board;
use farwalk_firmware::cpu::halt;
use panic_halt as _;

const PLL_CONTROL: *mut u32 = 0x4003_8094 as _;
const CLOCK_CONTROL: *mut u32 = 0x4003_8098 as _;
const SPI_CONTROL: *mut u32 = 0x4000_1000 as _;
const SPI_DIVIDER: *mut u32 = 0x4000_1018 as _;
const UART_DIVISOR: *mut u32 = 0x4000_0000 as _;
const UART_LINE_CONTROL: *mut u32 = 0x4000_000c as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: no driver uses these registers yet.
    unsafe {
        // The PLL is bypassed and set for 2.5 V. The chip is on standby, and the bus divides by 8.
        PLL_CONTROL.write_volatile(0b101);
        CLOCK_CONTROL.write_volatile(1 << 12 | 4 << 2);
    }
    let Some((mut uart, _)) = board::take() else { halt() };

    // SAFETY: the drivers are idle, and the UART is left as it was.
    let settings = unsafe {
        let line_control = UART_LINE_CONTROL.read_volatile();
        UART_LINE_CONTROL.write_volatile(1 << 7); // This shows the divisor.
        let uart_divisor = UART_DIVISOR.read_volatile();
        UART_LINE_CONTROL.write_volatile(line_control);
        [
            ("PLL control", PLL_CONTROL.read_volatile()),
            ("standby", CLOCK_CONTROL.read_volatile() >> 12 & 1),
            ("UART divisor", uart_divisor),
            ("SPI divider", SPI_DIVIDER.read_volatile()),
            ("SPI clock mode", SPI_CONTROL.read_volatile() >> 28 & 1),
        ]
    };
    for (name, value) in settings {
        let _ = writeln!(uart, "{name}: {value}");
    }
    halt()
}
