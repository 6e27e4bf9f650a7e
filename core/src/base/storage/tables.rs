//! What a query needs of the storage of an index.

/// The most tables that an index has.
pub(crate) const TABLES: usize = 4;

/// Where an index lies: in [`Plain`](super::Plain) words, in fields of [`AnyWidth`](super::AnyWidth),
/// or anywhere at all as a [`Dynamic`](super::Dynamic). Every query works on each.
pub trait Storage: Copy + Tables {}

impl<S: Copy + Tables> Storage for S {}

/// No other crate can name this, so none can add a storage or read its records.
pub trait Tables {
    /// Whether a read costs less than a mispredicted branch, as in the memory of a workstation.
    const HAS_CHEAP_READS: bool = false;

    /// What a unit of work that reads records takes from a budget.
    const COST_OF_A_UNIT: u32 = 1;

    /// A record of the table with this number. Its fields have at most 32 bits each.
    fn record<const FIELDS: usize>(&self, table: usize, offset: u32) -> [u32; FIELDS];

    /// A record of one field, and the next.
    fn neighbours(&self, table: usize, offset: u32) -> [u32; 2];

    /// The bits that a table keeps of its records' first field.
    #[inline(always)]
    fn first_field_mask(&self, _table: usize) -> u32 {
        u32::MAX
    }

    /// Starts loading a record that will be read soon.
    #[inline(always)]
    fn prefetch<const FIELDS: usize>(&self, _table: usize, _offset: u32) {}

    /// Whether a read has failed, so that whatever came of it is void.
    #[inline(always)]
    fn has_failed(&self) -> bool {
        false
    }
}
