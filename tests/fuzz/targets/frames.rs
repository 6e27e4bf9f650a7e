#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| farwalk_tests::fuzz::frames(bytes));
