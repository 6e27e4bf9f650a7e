/// The design in the FPGA sets the core's rate, and software cannot read it. This is QEMU's, and
/// that of some of Emcraft's modules. Others run at 160 or 166 MHz, and need their rate here.
const CORE_HZ: u32 = 142_000_000;

/// The rate of the bus that the UART and the SPI controller are on.
pub const BUS_HZ: u32 = CORE_HZ / 2;
