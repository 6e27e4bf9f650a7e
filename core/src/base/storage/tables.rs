//! The trait through which a query reads an index.

/// The most tables that an index has.
pub(crate) const TABLES: usize = 4;

/// How an index is stored. Every query works on each storage:
///
/// | Storage | The index is |
/// |---|---|
/// | [`Plain`](super::Plain) | In memory, with a word for each field |
/// | [`AnyWidth`](super::AnyWidth) | In memory, plain or bit-packed |
/// | [`Dynamic`](super::Dynamic) | In either format, and possibly behind a flash driver |
pub trait Storage: Copy + Tables {}

impl<S: Copy + Tables> Storage for S {}

/// The methods of a [`Storage`]. The trait is sealed: no other crate can name it.
pub trait Tables {
    /// Whether a read costs less than a mispredicted branch, as in the memory of a workstation.
    const HAS_CHEAP_READS: bool = false;

    /// How many units of a budget it costs to do one unit of work on this storage.
    const COST_OF_A_UNIT: u32 = 1;

    /// The record at `offset` in the table with this number. A field has at most 32 bits.
    fn record<const FIELDS: usize>(&self, table: usize, offset: u32) -> [u32; FIELDS];

    /// The records at `offset` and `offset + 1`, in a table whose records have one field.
    fn neighbours(&self, table: usize, offset: u32) -> [u32; 2];

    /// A mask of the bits that a table stores of its records' first field.
    #[inline(always)]
    fn first_field_mask(&self, _table: usize) -> u32 {
        u32::MAX
    }

    /// Starts loading a record that will be read soon.
    #[inline(always)]
    fn prefetch<const FIELDS: usize>(&self, _table: usize, _offset: u32) {}

    /// Whether a read has failed. Any result that was computed since is then meaningless.
    #[inline(always)]
    fn has_failed(&self) -> bool {
        false
    }
}
