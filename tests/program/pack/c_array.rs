//! `farwalk pack --c-array`, through the system's C and C++ compilers.

use farwalk_tests::program::{Shell, run};

/// Prints the image, unless it is misaligned.
const MAIN: &str = "
#include <stdint.h>
#include <stdio.h>
extern const unsigned char *const map;
extern const size_t map_len;
int main(void) {
    return (uintptr_t)map % 4 != 0 || fwrite(map, 1, map_len, stdout) != map_len;
}
";

/// Puts an odd number of bytes on either side of the image.
const CROWDED: &str = r#"
extern const char before[], after[];
const char before[] = "ab";
#include "map.c"
const char after[] = "cd";
"#;

#[test]
fn the_source_compiles_cleanly_to_the_aligned_image() {
    let shell = Shell::default();
    shell.write("main.c", MAIN);
    shell.write("crowded.c", CROWDED);
    let strict = "-Wall -Wextra -pedantic -Werror";
    let pack = "farwalk pack portals portals-1.in";
    let made = format!("{pack} -o image && {pack} --c-array map -o map.c && cc -c main.c");
    shell.run(&made).output();
    for compiler in ["cc -std=c99", "c++ -x c++ -std=c++11"] {
        for source in ["-O0 map.c", "-O2 crowded.c", "-Os crowded.c"] {
            let script = format!(
                "set -o pipefail; {compiler} {strict} -c {source} -o map.o &&
                 cc main.o map.o -o main && ./main | cmp - image"
            );
            shell.run(&script).output();
        }
    }
}

#[test]
fn the_name_must_be_an_identifier_that_is_free() {
    for (names, cause) in [
        (["", "2maps", "my-map", "carté"], "expected a C identifier"),
        (["int", "restrict", "class", "xor_eq"], "a keyword"),
        (["_Bool", "main", "size_t", "UINT32_MAX"], "keeps that name for itself"),
    ] {
        for name in names {
            let ran = run(&format!("pack maze -o - --c-array={name}"), "");
            assert!(ran.status == Some(2) && ran.stderr.contains(cause), "{name}: {ran:?}");
        }
    }
}
