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

/// It grows in ticks of about 16 ms, so only a sum of many short spans is right.
#[cfg(windows)]
pub fn thread_time() -> Duration {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};

    let [mut began, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the call writes at most one `FILETIME` through each valid pointer.
    unsafe {
        let thread = GetCurrentThread();
        GetThreadTimes(thread, &mut began, &mut ended, &mut kernel, &mut user);
    }
    let units =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * (units(kernel) + units(user)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_counts_and_sleep_does_not() {
        let (before, span) = (thread_time(), Duration::from_millis(100));
        std::thread::sleep(3 * span);
        assert!(thread_time() - before < span);
        let began = std::time::Instant::now();
        while thread_time() - before < span {
            assert!(began.elapsed() < 600 * span, "it does not grow");
        }
    }
}
