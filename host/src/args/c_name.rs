//! Checks the name that `--c-array` is to define, so that the source compiles as C and as C++.

/// The keywords of C23 and of C++26, except those that begin with an underscore.
const KEYWORDS: &str = "\
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue contract_assert decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq";

pub fn parse(text: &str) -> Result<String, &'static str> {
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

/// Whether the name is reserved by C, by C++, or by `stddef.h` and `stdint.h`, which the source
/// includes.
fn is_reserved(name: &str) -> bool {
    let is_stdint_macro = ["INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_"]
        .iter()
        .any(|start| name.starts_with(start))
        && ["_MIN", "_MAX", "_WIDTH", "_C"].iter().any(|end| name.ends_with(end));
    is_stdint_macro
        || name.starts_with('_')
        || name.contains("__")
        || name.ends_with("_t")
        || ["main", "std", "NULL", "offsetof"].contains(&name)
}
