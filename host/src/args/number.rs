//! Parses a numeric option's value, with a message that tells a bad range from a bad number.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A parser of whole numbers in this range.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| match text.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ if is_integer(text) => {
            Err(format!("it must be from {} to {}", range.start(), range.end()))
        }
        _ => Err("expected a whole number; write it out in digits".to_owned()),
    }
}

/// Whether the text is a whole number, of any sign and any size.
fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}
