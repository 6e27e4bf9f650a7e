//! Typed indices, so that a city cannot be used where a slot is meant.

/// An index into a table.
pub(crate) trait Id: Copy {
    /// How many records come before this one.
    fn offset(self) -> u32;

    /// The id that has `offset` records before it.
    fn at_offset(offset: u32) -> Self;
}

impl Id for u32 {
    #[inline(always)]
    fn offset(self) -> u32 {
        self
    }

    #[inline(always)]
    fn at_offset(offset: u32) -> Self {
        offset
    }
}

/// Declares an [`Id`] that counts from 0 or from 1.
///
/// An id plus or minus a count is an id. That arithmetic wraps, since an id may come from a corrupt
/// image. During a build, the tables' debug assertions catch an id that is out of range.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, from $first:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $name(pub(crate) u32);

        impl $crate::base::Id for $name {
            #[inline(always)]
            fn offset(self) -> u32 {
                self.0.wrapping_sub($first)
            }

            #[inline(always)]
            fn at_offset(offset: u32) -> Self {
                Self(offset.wrapping_add($first))
            }
        }

        impl core::ops::Add<u32> for $name {
            type Output = Self;

            #[inline(always)]
            fn add(self, count: u32) -> Self {
                Self(self.0.wrapping_add(count))
            }
        }

        impl core::ops::Sub<u32> for $name {
            type Output = Self;

            #[inline(always)]
            fn sub(self, count: u32) -> Self {
                Self(self.0.wrapping_sub(count))
            }
        }

        /// The distance from an earlier id to this one.
        impl core::ops::Sub for $name {
            type Output = u32;

            #[inline(always)]
            fn sub(self, earlier: Self) -> u32 {
                self.0.wrapping_sub(earlier.0)
            }
        }
    };
}

pub(crate) use id;
