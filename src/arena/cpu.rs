//! The CPU time of the calling thread, which other load on the machine does not inflate.

use std::time::Duration;

#[cfg(unix)]
pub fn thread_time() -> Duration {
    let mut time = std::mem::MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: the call writes at most one `timespec` through a valid pointer, and a zeroed
    // `timespec` is initialised even if it fails.
    let time = unsafe {
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, time.as_mut_ptr());
        time.assume_init()
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Elsewhere the wall clock stands in for it.
#[cfg(not(unix))]
pub fn thread_time() -> Duration {
    use std::{sync::LazyLock, time::Instant};

    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
