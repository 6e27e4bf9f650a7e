//! Builds the firmware, and boots it under QEMU.

#![cfg(unix)]

pub mod figures;
mod hasty;

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read, Write};
use std::ops::Range;
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use farwalk_core::wire::Client;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};
use tempfile::NamedTempFile;

pub use self::hasty::Hasty;
use crate::path;

/// A board, by the name of its folder in `firmware-example/src/boards`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Board(pub &'static str);

pub const MICROBIT: Board = Board("microbit");
pub const MPS2: Board = Board("mps2-an385");
pub const EMCRAFT: Board = Board("emcraft-sf2");
pub const BOARDS: [Board; 3] = [MICROBIT, MPS2, EMCRAFT];

impl Board {
    /// Builds a program or an example, once for all tests. Options for cargo may follow its name.
    pub fn build(self, program: &str) -> Firmware {
        static BUILT: Mutex<BTreeMap<String, Arc<OnceLock<PathBuf>>>> = Mutex::new(BTreeMap::new());

        let arguments = format!("{} {program}", self.0);
        let built = Arc::clone(BUILT.lock().unwrap().entry(arguments.clone()).or_default());
        let elf = built.get_or_init(|| {
            let mut compile = Command::new(path("firmware-example/compile"));
            let ran = compile.args(arguments.split(' ')).output().unwrap();
            assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
            String::from_utf8(ran.stdout).unwrap().trim_end().into()
        });
        Firmware { elf: elf.clone() }
    }
}

#[derive(Clone)]
pub struct Firmware {
    pub elf: PathBuf,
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

    /// The size of each function and datum, from small to large.
    pub fn symbol_sizes(&self) -> Vec<u64> {
        let mut sizes: Vec<_> = self.read(|elf| elf.symbols().map(|it| it.size()).collect());
        sizes.retain(|&size| size > 0);
        sizes.sort_unstable();
        sizes
    }

    /// Whether it has code, even inlined, from a source file or folder with `part` in its name.
    pub fn has_code_from(&self, part: &str) -> bool {
        self.read(|elf| {
            let lines = elf.section_by_name(".debug_line").unwrap().data().unwrap();
            lines.windows(part.len()).any(|bytes| bytes == part.as_bytes())
        })
    }

    /// The addresses of a function or datum that was linked and has `part` in its name.
    fn symbol(&self, part: &str) -> Option<Range<u64>> {
        self.read(|elf| {
            let symbol = elf.symbols().find(|symbol| symbol.name().unwrap().contains(part))?;
            Some(symbol.address()..symbol.address() + symbol.size())
        })
    }

    /// Boots with the UART on a pseudo-terminal, and gives its path.
    pub fn boot(self, image: Option<&Path>) -> (Qemu, String) {
        self.spawn(image.map(|image| ("--image", image)), PTY).with_port()
    }

    /// Boots a server, and gives a client. That is a second faster than through a pseudo-terminal.
    pub fn connect(self, image: Option<&Path>) -> (Qemu, Client<Hasty>) {
        self.connect_with(image.map(|image| ("--image", image)))
    }

    /// As [`connect`](Self::connect), with the board's flash chip kept in a file.
    pub fn connect_with_chip(self, file: &Path) -> (Qemu, Client<Hasty>) {
        self.connect_with(Some(("--flash", file)))
    }

    fn connect_with(self, storage: Option<(&str, &Path)>) -> (Qemu, Client<Hasty>) {
        let listener = tempfile::Builder::new().make(|path| UnixListener::bind(path)).unwrap();
        let options = format!("-serial unix:{} -monitor stdio", listener.path().display());
        let mut qemu = self.spawn(storage, &options);
        qemu.read_until("(qemu)");
        (qemu, Hasty::client(listener.as_file().accept().unwrap().0))
    }

    /// As [`boot`](Self::boot), from a raw binary that holds this program.
    pub fn boot_binary(self, file: &Path) -> (Qemu, String) {
        self.spawn(None, &format!("{PTY} -kernel {}", file.display())).with_port()
    }

    /// Boots with the UART on QEMU's standard streams, and with a clock by which an instruction
    /// takes 32 ns: about what the mps2-an385's 25 MHz allow.
    pub fn boot_console(self, image: Option<&Path>) -> Qemu {
        self.spawn(image.map(|image| ("--image", image)), "-serial mon:stdio -icount shift=5")
    }

    /// As [`boot_console`](Self::boot_console), with the 128 ns that let a timer count each one.
    pub fn boot_counting(self, image: &Path) -> Qemu {
        self.spawn(Some(("--image", image)), "-serial mon:stdio -icount shift=7")
    }

    fn spawn(self, storage: Option<(&str, &Path)>, options: &str) -> Qemu {
        let mut boot = Command::new(path("firmware-example/boot"));
        boot.arg(&self.elf);
        if let Some((option, file)) = storage {
            boot.arg(option).arg(file);
        }
        boot.args(options.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = boot.spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Qemu { firmware: self, child, stdout }
    }
}

const PTY: &str = "-serial pty -monitor stdio";

/// QEMU, until this is dropped.
pub struct Qemu {
    firmware: Firmware,
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Qemu {
    fn with_port(mut self) -> (Self, String) {
        self.read_until(" redirected to ");
        let port = self.read_until(" ").trim_end().to_owned();
        (self, port)
    }

    pub fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn read_line(&mut self) -> String {
        self.read_until("\n")
    }

    fn read_until(&mut self, ending: &str) -> String {
        let mut bytes = Vec::new();
        while !bytes.ends_with(ending.as_bytes()) {
            bytes.push((&mut self.stdout).bytes().next().expect("QEMU has ended").unwrap());
        }
        String::from_utf8(bytes).unwrap()
    }

    /// Gives the monitor a command, and gives all that it prints until that is done.
    pub fn monitor(&mut self, command: &str) -> String {
        self.send(&format!("{command}\ninfo status\n"));
        self.read_until("VM status")
    }

    /// Ends QEMU wherever the firmware is, with all that it has written in the chip's file.
    pub fn switch_off(mut self) {
        self.send("quit\n");
        assert!(self.child.wait().unwrap().success());
    }

    /// Turns a console into the monitor.
    pub fn leave_console(&mut self) {
        self.send("\x01c");
    }

    /// One of the core's registers, such as `R13` or `XPSR`.
    pub fn register(&mut self, name: &str) -> u32 {
        let registers = self.monitor("info registers");
        let digits = &registers.split_once(&format!("{name}=")).unwrap().1[..8];
        u32::from_str_radix(digits, 16).unwrap()
    }

    pub fn memory(&mut self, range: Range<u64>) -> Vec<u8> {
        let (dump, len) = (NamedTempFile::new().unwrap(), range.end - range.start);
        self.monitor(&format!("memsave {} {len} {:?}", range.start, dump.path()));
        fs::read(&dump).unwrap()
    }

    /// Whether the arena still holds the zeros that it starts with.
    pub fn is_arena_untouched(&mut self) -> bool {
        self.memory(self.firmware.symbol("ARENA").unwrap()).iter().all(|&byte| byte == 0)
    }

    /// The most stack that was in use so far, by how much of its paint is gone.
    pub fn stack_bytes(&mut self) -> u32 {
        let [bottom, top] =
            ["_stack_end", "_stack_start"].map(|name| self.firmware.symbol(name).unwrap().start);
        let stack = self.memory(bottom..top);
        let painted = stack.chunks(4).take_while(|&word| word == [0xcc; 4]).count();
        assert!(painted > 0, "the stack overflowed");
        (stack.len() - 4 * painted) as u32
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
