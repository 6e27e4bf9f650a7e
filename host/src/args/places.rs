//! A set of cities or rooms, written as `2,5,7-9`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::number;

#[derive(Clone)]
pub struct Places(Vec<RangeInclusive<u32>>);

impl Places {
    /// All the places of an option that was given several times.
    pub fn union(sets: &[Self]) -> Self {
        Self(sets.iter().flat_map(|set| set.0.clone()).collect())
    }

    /// Each place once, in rising order, however the ranges overlap.
    pub fn iter(&self) -> impl Iterator<Item = u32> + use<> {
        let mut ranges = self.0.clone();
        ranges.sort_by_key(|range| *range.start());
        // `first_unseen` is a `u64`, since it may reach `u32::MAX + 1`.
        let mut first_unseen = 0_u64;
        ranges.into_iter().flat_map(move |range| {
            let start = first_unseen.max(u64::from(*range.start()));
            let end = u64::from(*range.end()) + 1;
            first_unseen = first_unseen.max(end);
            (start..end).map(|place| place as u32)
        })
    }
}

impl FromStr for Places {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').map(parse_range).collect::<Result<_, _>>().map(Self)
    }
}

/// Parses `7-9`, or `7` alone.
fn parse_range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let parse_place = number::within(0..=u32::MAX);
    let (first, last) = match text.split_once('-') {
        // With nothing before it, a hyphen is a minus sign.
        None | Some(("", _)) => (text, text),
        Some(ends) => ends,
    };
    let (first, last) = (parse_place(first)?, parse_place(last)?);
    if first > last {
        return Err(format!("a range must rise: write {last}-{first}"));
    }
    Ok(first..=last)
}
