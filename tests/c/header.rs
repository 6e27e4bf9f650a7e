//! The header: its languages, and all that it has promised.

use std::fs;
use std::process::Command;

use farwalk_tests::path;
use farwalk_tests::program::{Ran, Shell};

use crate::tools::{STRICT, library, need, need_arm_tools, succeed};

#[test]
#[ignore = "needs cbindgen"]
fn it_is_what_cbindgen_makes_of_the_rust_side() {
    // Debian 12's package `cbindgen` is too old for the 2024 edition.
    need("cbindgen", "cbindgen-web");
    let made = succeed(Command::new("cbindgen").arg("--quiet").current_dir(path("core/c")));
    let header = fs::read_to_string(path("core/c/farwalk.h")).unwrap();
    assert!(made == header, "run this in core/c: cbindgen --output farwalk.h");
}

#[test]
#[ignore = "needs Arm's GCC"]
fn it_keeps_every_code_size_and_call_of_the_first_version() {
    need_arm_tools();
    for compiler in ["cc", "arm-none-eabi-gcc"] {
        let mut compile = Command::new(compiler);
        compile.args(STRICT.split(' ')).args(["-std=c11", "-ffreestanding", "-fsyntax-only"]);
        succeed(compile.arg("-I").arg(path("core/c")).arg(path("tests/golden/c-interface-v1.c")));
    }
}

#[test]
fn c_and_cpp_link_with_it_and_every_code_has_a_text_of_its_own() {
    let header = fs::read_to_string(path("core/c/farwalk.h")).unwrap();
    let codes = header.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(" -"));
    let codes: Vec<&str> = codes.map(|(name, _)| name).collect();
    assert!(codes.contains(&"FARWALK_ERR_READ"));
    let calls: String = (codes.iter())
        .map(|code| format!("if (farwalk_status_text({code}, &text) == FARWALK_OK) puts(text);\n"))
        .collect();

    let (shell, library) = (Shell::default(), library("host"));
    let includes = "#include \"farwalk.h\"\n#include \"farwalk.h\"\n#include <stdio.h>\n";
    shell.write("main.c", format!("{includes}int main(void) {{ const char *text; {calls} }}"));
    for compiler in ["cc -std=c99", "c++ -std=c++11"] {
        let script = format!(
            "{compiler} {STRICT} -I {library:?} main.c -L {library:?} -lfarwalk && ./a.out | sort -u"
        );
        assert_eq!(shell.run(&script).output().lines().count(), codes.len());
    }
}

#[test]
fn it_refuses_an_option_that_would_misalign_the_structs() {
    let mut compile = Command::new("cc");
    compile.args(["-fpack-struct", "-fsyntax-only"]).arg(path("core/c/farwalk.h"));
    let ran = Ran::of(&mut compile, "");
    assert!(ran.status != Some(0) && ran.stderr.contains("farwalk_index_is_as_built"), "{ran:?}");
}
