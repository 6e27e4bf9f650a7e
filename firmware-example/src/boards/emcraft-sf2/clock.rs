/// The rate of the bus that the UART and the SPI controller are on: half the core's.
pub const BUS_HZ: u32 = 71_000_000;
