//! The options of the commands that use a device.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::number;

#[derive(Args)]
pub struct Port {
    /// Have the device on this serial port do the work
    #[arg(long, value_name = "PORT", value_hint = ValueHint::FilePath)]
    pub device: Option<String>,
    /// The speed of the serial port
    #[arg(long, value_name = "N", default_value_t = 115_200, requires = "device")]
    #[arg(value_parser = number::within(1..=u32::MAX), allow_negative_numbers = true)]
    pub baud: u32,
}

impl Port {
    pub fn is_named(&self) -> bool {
        self.device.is_some()
    }
}

#[derive(Args)]
pub struct Store {
    /// An image from `farwalk pack`
    #[arg(requires = "device", value_hint = ValueHint::FilePath)]
    pub image: PathBuf,
    #[command(flatten)]
    pub port: Port,
    /// Erase the old image first if both do not fit, or if the flash cannot be read. A power cut
    /// may then leave neither
    #[arg(long)]
    pub overwrite: bool,
}
