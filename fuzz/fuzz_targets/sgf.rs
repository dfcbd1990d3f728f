#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    hivetune_fuzz::records(
        &[
            b"(;",
            data.trim_ascii_start().strip_prefix(b"(;").unwrap_or(data),
        ]
        .concat(),
    );
});
