//! Builds the archives, and C programs with them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use farwalk_tests::path;
use farwalk_tests::program::Ran;

pub const M0: &str = "thumbv6m-none-eabi";
pub const HARD_FLOAT: &str = "thumbv7em-none-eabihf";
pub const RISC_V: &str = "riscv32imac-unknown-none-elf";
pub const CORTEX_M0: &str = "-mcpu=cortex-m0";
pub const CORTEX_M4F: &str = "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16";
/// The options with which the example's `board.c` prints.
pub const QEMU: &str = "qemu-system-arm -display none -monitor none -serial none \
    -chardev stdio,id=out -semihosting-config enable=on,chardev=out";
pub const STRICT: &str = "-Wall -Wextra -Wconversion -pedantic -Werror";

/// Runs a command that must succeed, whatever it says on the way, and gives its output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let ran = Ran::of(command, "");
    assert_eq!(ran.status, Some(0), "{command:?}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

/// Installs a program if it is missing. Two runs of apt-get would get in each other's way.
pub fn need(program: &str, package: &str) {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _alone = INSTALLING.lock();
    succeed(Command::new(path("firmware-example/need")).args([program, package]));
}

pub fn need_arm_tools() {
    need("arm-none-eabi-gcc", "gcc-arm-none-eabi");
    need("qemu-system-arm", "qemu-system-arm");
}

/// Makes a file or folder of this name once for all tests, and gives its path.
fn once(name: &str, make: impl FnOnce(&Path)) -> PathBuf {
    static MADE: Mutex<BTreeMap<String, Arc<OnceLock<()>>>> = Mutex::new(BTreeMap::new());

    let made = Arc::clone(MADE.lock().unwrap().entry(name.to_owned()).or_default());
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c").join(name);
    made.get_or_init(|| make(&out));
    out
}

/// A command that builds archives. All share Cargo's folder, so that each is compiled once.
pub fn building(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("c/cargo"));
    command
}

/// The folder with the archive for a target, and the header.
pub fn library(target: &str) -> PathBuf {
    once(target, |out| drop(succeed(building(path("core/c/build")).arg(target).arg(out))))
}

/// Compiles one of `programs` for the host.
fn compile(name: &str, options: &[&str], out: &Path) {
    let (library, mut cc) = (library("host"), Command::new("cc"));
    cc.args(STRICT.split(' ')).args(["-std=c99", "-O1", "-g"]).args(options);
    cc.arg(path(&format!("tests/c/programs/{name}.c"))).arg("-I").arg(&library);
    succeed(cc.arg(library.join("libfarwalk.a")).arg("-o").arg(out));
}

/// One of `programs`, under the sanitizers.
pub fn program(name: &str) -> Command {
    let options = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
    Command::new(once(name, |out| compile(name, &options, out)))
}

/// One of `programs` under valgrind, which also sees the archive's own reads, and those of memory
/// that was never written.
pub fn under_valgrind(name: &str) -> Command {
    need("valgrind", "valgrind");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--quiet", "--error-exitcode=9"]);
    valgrind.arg(once(&format!("{name}-plain"), |out| compile(name, &[], out)));
    valgrind
}

/// The manual's blocks of code in this language.
pub fn blocks(language: &str) -> Vec<String> {
    let manual = fs::read_to_string(path("core/c/README.md")).unwrap();
    let opening = format!("```{language}\n");
    manual.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

/// What the first release's client sent (`>`), or its server (`<`).
pub fn golden_frames(mark: char) -> Vec<u8> {
    let golden = fs::read_to_string(path("tests/golden/frames-v1.txt")).unwrap();
    let lines = golden.lines().filter_map(|line| line.strip_prefix(mark));
    lines.flat_map(str::split_whitespace).map(|hex| u8::from_str_radix(hex, 16).unwrap()).collect()
}
