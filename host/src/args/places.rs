//! A set of cities or rooms, written as `2,5,7-9`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::number;

#[derive(Clone)]
pub struct Places(Vec<RangeInclusive<u32>>);

impl Places {
    /// Those of an option that was given several times.
    pub fn join(sets: &[Self]) -> Self {
        Self(sets.iter().flat_map(|set| set.0.clone()).collect())
    }

    /// Each place once, in rising order, however the ranges overlap.
    pub fn iter(&self) -> impl Iterator<Item = u32> + use<> {
        let (mut ranges, mut last) = (self.0.clone(), None);
        ranges.sort_by_key(|range| *range.start());
        ranges.into_iter().flat_map(move |range| {
            let seen = last.and_then(|last: u32| last.checked_sub(*range.start()));
            last = last.max(Some(*range.end()));
            range.skip(seen.map_or(0, |seen| seen as usize + 1))
        })
    }
}

impl FromStr for Places {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let place = number::within(0..=u32::MAX);
        let range = |text: &str| match text.split_once('-').filter(|(first, _)| !first.is_empty()) {
            None => place(text).map(|place| place..=place),
            Some((first, last)) => match (place(first)?, place(last)?) {
                (first, last) if first <= last => Ok(first..=last),
                (first, last) => Err(format!("a range must rise: write {last}-{first}")),
            },
        };
        text.split(',').map(range).collect::<Result<_, _>>().map(Self)
    }
}
