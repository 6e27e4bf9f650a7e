//! Runs `farwalk` as users get it: from a plain release build.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::{env, fs, iter};

use tempfile::TempDir;

use crate::path;

pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args("build --quiet --release --package farwalk --target-dir target".split(' '));
        assert!(cargo.current_dir(path(".")).status().unwrap().success());
        path("target/release/farwalk")
    });
    &BINARY
}

/// `farwalk` with these arguments, which are split at spaces.
pub fn farwalk(arguments: &str) -> Command {
    let mut command = Command::new(binary());
    command.args(arguments.split_whitespace());
    command
}

/// How a command ended.
#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        command.stdin(stdin).output().unwrap().into()
    }

    /// The output of a command that must have succeeded, and said nothing else.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    /// The one-line message of a command that must have failed.
    #[track_caller]
    pub fn message(&self) -> &str {
        assert_eq!((self.status, self.stderr.lines().count()), (Some(1), 1), "{}", self.stderr);
        self.stderr.trim_end().strip_prefix("farwalk: ").unwrap()
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }
}

/// Runs [`farwalk`] on an input.
pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    Ran::of(&mut farwalk(arguments), input)
}

/// A folder of its own, with a copy of the samples, to run shell commands in.
pub struct Shell(TempDir);

impl Default for Shell {
    fn default() -> Self {
        let shell = Self(TempDir::new().unwrap());
        for sample in fs::read_dir(path("tests/samples")).unwrap().map(Result::unwrap) {
            fs::copy(sample.path(), shell.0.path().join(sample.file_name())).unwrap();
        }
        shell
    }
}

impl Shell {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Compiles C that stands in for the system's functions, for `LD_PRELOAD=./NAME.so`.
    pub fn preload(&self, name: &str, source: &str) {
        self.write("preload.c", source);
        self.run(&format!("cc -Wall -Werror -shared -fPIC preload.c -o {name}.so")).output();
    }

    /// Runs a script in bash, with `farwalk` on the path.
    pub fn run(&self, script: &str) -> Ran {
        let inherited = env::var_os("PATH").unwrap();
        let folders = iter::once(binary().parent().unwrap().into());
        let mut bash = Command::new("bash");
        bash.env("PATH", env::join_paths(folders.chain(env::split_paths(&inherited))).unwrap());
        Ran::of(bash.current_dir(&self.0).args(["-c", script]), "")
    }
}
