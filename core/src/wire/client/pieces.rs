//! Cuts a long list into pieces that each fit one request.

use heapless::Vec;

/// The items, `LEN` at a time. Only the last piece may be shorter, and none is empty.
pub(super) fn pieces<T, const LEN: usize>(
    items: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = Vec<T, LEN>> {
    let mut items = items.into_iter().fuse();
    core::iter::from_fn(move || {
        // `collect` would link a panic for a full vector.
        let mut piece = Vec::new();
        for item in items.by_ref().take(LEN) {
            _ = piece.push(item);
        }
        (!piece.is_empty()).then_some(piece)
    })
}
