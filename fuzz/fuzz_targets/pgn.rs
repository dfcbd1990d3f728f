#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hivetune_fuzz::records(&[b"[Fuzz \"\"]\n", data].concat());
});
