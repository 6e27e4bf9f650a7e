//! How much the parsers take at a time.

use crate::ground::LANES;

/// How many numbers are scanned at a time: a whole number of queries of either kind.
pub(super) const BATCH: usize = 3 * LANES;
