//! `farwalk pack --c-array`: writes an image as source code for C99 and C++.

use std::io::{self, Write};

const BYTES_PER_LINE: usize = 16;

/// Writes the bytes of all `parts` as one array.
pub fn write(name: &str, parts: &[&[u8]], to: &mut dyn Write) -> io::Result<()> {
    let len: usize = parts.iter().map(|part| part.len()).sum();
    write!(
        to,
        r#"/* A farwalk image, from `farwalk pack --c-array {name}`. */

#include <stddef.h>
#include <stdint.h>

/* Declare these wherever the image is used. */
#ifdef __cplusplus
extern "C" {{
#endif
extern const unsigned char *const {name};
extern const size_t {name}_len;
#ifdef __cplusplus
}}
#endif

/* The word aligns the bytes, which are the same in any byte order. */
static const union {{
    unsigned char bytes[{len}];
    uint32_t word;
}} {name}_aligned = {{{{"#
    )?;
    for (position, byte) in parts.iter().copied().flatten().enumerate() {
        let separator = if position % BYTES_PER_LINE == 0 { "\n    " } else { " " };
        write!(to, "{separator}{byte:#04x},")?;
    }
    writeln!(to, "\n}}}};\n")?;
    writeln!(to, "const unsigned char *const {name} = {name}_aligned.bytes;")?;
    writeln!(to, "const size_t {name}_len = {len};")
}
