//! The space for images in flash. These types are here because both `store` and `wire` use them.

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
    /// Keep the present image, and refuse the new one. A store also refuses it if a failed read may
    /// have hidden the present image.
    #[default]
    Refuse,
    /// Give the present image up first. A power cut, or a refusal of the new image, then leaves
    /// none.
    Overwrite,
}
