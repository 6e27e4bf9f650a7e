//! Compares another program's answers with ours, word by word, as a contest's judge does.

mod verdict;
mod words;

pub use verdict::Judge;
