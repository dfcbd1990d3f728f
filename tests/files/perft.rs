//! `perft`, and the signature of `bench`.

use crate::support::{hivetune, stdout};

#[test]
fn the_command_prints_the_count_last() {
    let output = hivetune()
        .args(["perft", "4", "Base+MLP"])
        .output()
        .unwrap();
    assert_eq!(stdout(&output), "151686\n");
}

#[test]
fn both_processor_paths_play_the_games_of_the_pinned_signature() {
    let signature = |portable| {
        let output = hivetune()
            .args(["bench", "--signature"])
            .env("HIVETUNE_PORTABLE", portable)
            .output()
            .unwrap();
        stdout(&output).trim().parse::<u64>().unwrap()
    };
    // A change to the rules, a feature, a network or the search changes it. A mere speed-up must not.
    const SIGNATURE: u64 = 262_933_534_594_867;
    assert_eq!(signature("1"), SIGNATURE);
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return assert_eq!(signature("0"), SIGNATURE);
    }
    crate::support::report_skip("this processor has no AVX2 path to compare");
}
