#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hivetune_fuzz::records(&[b"PK\x03\x04", data.get(4..).unwrap_or_default()].concat());
});
