//! Compiles an image into a program.

/// `include_bytes!`, aligned for [`Image::open`](crate::Image::open). It gives a `&'static [u8]`.
#[macro_export]
macro_rules! include_image {
    ($path:expr $(,)?) => {{
        #[repr(C, align(4))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static IMAGE: &Aligned<[u8]> = &Aligned(*::core::include_bytes!($path));
        &IMAGE.0
    }};
}
