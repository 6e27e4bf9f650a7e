//! An index on the heap.

use alloc::vec::Vec;
use core::fmt;

use super::index::Index;
use super::layout::Layout;
use crate::ground::{Error, arena};

/// A copy of an index on the heap, which outlives the arena that it was built in. Without a heap,
/// use a [`Holder`](crate::Holder).
///
/// ```
/// use farwalk_core::{MazeBuilder, OwnedIndex};
///
/// let owned = {
///     let mut arena = Vec::new();
///     let mut builder = MazeBuilder::new(&mut arena, 1)?;
///     builder.room([1])?;
///     OwnedIndex::new(builder.finish()?)?
/// };
/// assert_eq!(owned.index().places(), 1);
/// # Ok::<(), farwalk_core::Error>(())
/// ```
#[derive(Clone)]
pub struct OwnedIndex {
    layout: Layout,
    words: Vec<u32>,
}

impl OwnedIndex {
    /// Copies an index.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`].
    pub fn new<'a>(index: impl Into<Index<'a>>) -> Result<Self, Error> {
        let (index, mut words) = (index.into(), Vec::new());
        let len = index.words().len();
        let needed_bytes = arena::bytes(len);
        words.try_reserve_exact(len).map_err(|_| Error::OutOfMemory { needed_bytes })?;
        words.extend_from_slice(index.words());
        Ok(Self { layout: index.layout(), words })
    }

    /// Borrows the index, in constant time.
    pub fn index(&self) -> Index<'_> {
        Index::view(self.layout, &self.words)
    }
}

impl fmt::Debug for OwnedIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OwnedIndex").field(&self.index()).finish()
    }
}
