//! Runs the hot loops with the best instructions that this processor has.
//!
//! The same source is compiled twice, for the baseline of the target and for
//! x86-64 with AVX2 and the bit-counting instructions. It is all integer
//! arithmetic, so both give the same results. Setting `HIVETUNE_PORTABLE=1`
//! forces the baseline.

#[cfg(target_arch = "x86_64")]
static HAS_AVX2: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
    std::env::var_os("HIVETUNE_PORTABLE").is_none_or(|value| value.is_empty() || value == "0")
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
});

/// The name of the path in use.
pub fn path() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if *HAS_AVX2 {
        return "avx2";
    }
    "portable"
}

/// Calls `work`. Only what is inlined into it gains, so mark it `#[inline(always)]`.
#[inline(always)]
pub fn fastest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if *HAS_AVX2 {
            // SAFETY: `HAS_AVX2` has checked for each feature that `avx2` enables.
            return unsafe { avx2(work) };
        }
    }
    #[inline(never)]
    fn portable<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    portable(work)
}
