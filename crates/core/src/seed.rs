//! Random streams that depend only on a seed and on what they are for.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The one generator of the project. Its output is the same on every platform.
pub type Stream = ChaCha8Rng;

/// The stream for one `purpose`, such as `"pairings"`, at one `index`, such as
/// `[generation, pair]`. Streams that differ in any argument are independent.
pub fn stream(seed: u64, purpose: &str, index: [u64; 2]) -> Stream {
    let purpose = purpose
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        });
    let mut key = [0; 32];
    for (bytes, word) in key.chunks_mut(8).zip([seed, purpose, index[0], index[1]]) {
        bytes.copy_from_slice(&word.to_le_bytes());
    }
    ChaCha8Rng::from_seed(key)
}

/// The order is the same on every platform and with every version of `rand`'s own shuffle.
pub fn shuffle<T>(items: &mut [T], random: &mut Stream) {
    for last in 1..items.len() {
        items.swap(last, random.random_range(0..=last as u32) as usize);
    }
}
