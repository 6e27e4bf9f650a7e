//! What a store and its clients both say about the space for images.

/// How large an image can be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "wire", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Space {
    /// The largest image that fits in place of the present one.
    pub total_bytes: u32,
    /// The largest image that fits beside the present one.
    pub free_bytes: u32,
    /// How much is erased at once, which a sender must allow time for.
    pub sector_bytes: u32,
}

/// What to do with an image that fits only in place of the present one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum IfFull {
    /// Keep the present one.
    #[default]
    Refuse,
    /// Give it up first. A power cut or a refusal of the new one then leaves none.
    Overwrite,
}
