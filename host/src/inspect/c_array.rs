//! An image as source code for C99 and C++.

use std::io::{self, Write};

const BYTES_A_LINE: usize = 16;

/// Of C up to C23 and of C++ up to C++26, less those that begin with an underscore.
const KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue contract_assert decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq";

/// Checks the name that the source is to define.
pub fn name(text: &str) -> Result<String, &'static str> {
    let is_identifier = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_identifier {
        Err("expected a C identifier: letters, digits and underscores, with no digit first")
    } else if KEYWORDS.split(' ').any(|keyword| keyword == text) {
        Err("it is a keyword of C or C++")
    } else if is_reserved(text) {
        Err("C or C++ keeps that name for itself")
    } else {
        Ok(text.to_owned())
    }
}

/// By the languages, or by the two headers that the source includes.
fn is_reserved(name: &str) -> bool {
    let is_limit = ["INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_"]
        .iter()
        .any(|start| name.starts_with(start))
        && ["_MIN", "_MAX", "_WIDTH", "_C"].iter().any(|end| name.ends_with(end));
    is_limit
        || name.starts_with('_')
        || name.contains("__")
        || name.ends_with("_t")
        || ["main", "std", "NULL", "offsetof"].contains(&name)
}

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
        let separator = if position % BYTES_A_LINE == 0 { "\n    " } else { " " };
        write!(to, "{separator}{byte:#04x},")?;
    }
    writeln!(to, "\n}}}};\n")?;
    writeln!(to, "const unsigned char *const {name} = {name}_aligned.bytes;")?;
    writeln!(to, "const size_t {name}_len = {len};")
}
