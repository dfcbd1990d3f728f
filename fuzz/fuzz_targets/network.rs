#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hivetune_fuzz::network(data);
});
