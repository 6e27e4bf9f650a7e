//! Builds the firmware, and boots it under QEMU.

use std::fs;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol};
use tempfile::NamedTempFile;

use crate::path;
use crate::program::cargo_build;

#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub name: &'static str,
    target: &'static str,
    image_address: u32,
}

pub const MICROBIT: Board =
    Board { name: "microbit", target: "thumbv6m-none-eabi", image_address: 0x1_0000 };
pub const MPS2: Board =
    Board { name: "mps2-an385", target: "thumbv7m-none-eabi", image_address: 0x2100_0000 };

impl Board {
    /// Builds a program of `src/bin`, or with `examples/` before its name an example.
    pub fn build(self, program: &str) -> Firmware {
        self.build_in("target", program, &[])
    }

    pub fn build_for_size(self, program: &str) -> Firmware {
        self.build_in("target/size", program, &[("CARGO_PROFILE_RELEASE_OPT_LEVEL", "s")])
    }

    fn build_in(self, folder: &str, program: &str, variables: &[(&str, &str)]) -> Firmware {
        let Self { name, target, .. } = self;
        let which = program.strip_prefix("examples/");
        let which = which.map_or(format!("--bin {program}"), |name| format!("--example {name}"));
        let board = format!("--target {target} --no-default-features --features {name}");
        let mut cargo =
            cargo_build("firmware-example", &format!("{which} {board} --target-dir {folder}"));
        assert!(cargo.envs(variables.iter().copied()).status().unwrap().success());
        let elf = path(&format!("firmware-example/{folder}/{target}/release/{program}"));
        Firmware { board: self, elf }
    }
}

pub struct Firmware {
    board: Board,
    elf: PathBuf,
}

impl Firmware {
    fn read<T>(&self, find: impl FnOnce(ElfFile32<'_, LittleEndian>) -> T) -> T {
        find(ElfFile32::parse(&*fs::read(&self.elf).unwrap()).unwrap())
    }

    /// Everything that is programmed: vectors, code, constants and initial data.
    pub fn flash_bytes(&self) -> u32 {
        self.read(|elf| {
            let headers = elf.elf_program_headers().iter();
            let loaded =
                headers.filter(|header| header.p_type(LittleEndian) == object::elf::PT_LOAD);
            loaded.map(|header| header.p_filesz(LittleEndian)).sum()
        })
    }

    fn address_of(&self, symbol: &str) -> u64 {
        self.read(|elf| elf.symbol_by_name(symbol).unwrap().address())
    }

    fn spawn(self, image: Option<&Path>, options: &str) -> Qemu {
        let mut command = Command::new("qemu-system-arm");
        command.args(["-M", self.board.name, "-display", "none", "-kernel"]).arg(&self.elf);
        if let Some(image) = image {
            let (file, address) = (image.display(), self.board.image_address);
            command.arg("-device").arg(format!("loader,file={file},addr={address},force-raw=on"));
        }
        command.args(options.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("QEMU is installed, as by tests/run");
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Qemu { firmware: self, child, stdout }
    }

    /// Boots with the UART on a pseudo-terminal, and gives its path.
    pub fn boot(self, image: Option<&Path>) -> (Qemu, String) {
        let mut qemu = self.spawn(image, "-serial pty -monitor stdio");
        qemu.read_until(" redirected to ");
        let port = qemu.read_until(" ").trim_end().to_owned();
        (qemu, port)
    }

    /// Boots with the UART on QEMU's standard streams, and with a clock that counts instructions.
    pub fn boot_console(self, image: Option<&Path>) -> Qemu {
        self.spawn(image, "-serial mon:stdio -icount shift=7")
    }
}

/// QEMU, until this is dropped.
pub struct Qemu {
    firmware: Firmware,
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Qemu {
    pub fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// The micro:bit sends a zero as it starts, which is dropped.
    pub fn read_line(&mut self) -> String {
        self.read_until("\n").replace('\0', "")
    }

    fn read_until(&mut self, ending: &str) -> String {
        let mut bytes = Vec::new();
        while !bytes.ends_with(ending.as_bytes()) {
            bytes.push((&mut self.stdout).bytes().next().expect("QEMU has ended").unwrap());
        }
        String::from_utf8(bytes).unwrap()
    }

    /// Gives the monitor a command, and waits until that is done.
    pub fn monitor(&mut self, command: &str) {
        self.send(&format!("{command}\ninfo status\n"));
        self.read_until("VM status");
    }

    /// Turns a console into the monitor.
    pub fn leave_console(&mut self) {
        self.send("\x01c");
    }

    /// The memory between two of the linker's symbols.
    fn memory(&mut self, symbols: [&str; 2]) -> Vec<u8> {
        let [start, end] = symbols.map(|symbol| self.firmware.address_of(symbol));
        let dump = NamedTempFile::new().unwrap();
        self.monitor(&format!("memsave {start} {} {:?}", end - start, dump.path()));
        fs::read(&dump).unwrap()
    }

    /// The arena starts as zeros, and so does a flag or two beside it.
    pub fn is_arena_untouched(&mut self) -> bool {
        self.memory(["__sbss", "__ebss"]).iter().filter(|&&byte| byte != 0).count() <= 2
    }

    /// The most stack that was in use so far, by how much of its paint is gone.
    pub fn stack_bytes(&mut self) -> usize {
        let stack = self.memory(["_stack_end", "_stack_start"]);
        let painted = stack.chunks(4).take_while(|&word| word == [0xcc; 4]).count();
        assert!(painted > 0, "the stack overflowed");
        stack.len() - 4 * painted
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
