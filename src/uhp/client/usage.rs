//! What a running engine uses, with the processes that it has started. Only Linux tells.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

/// The unit of the times in `/proc/PID/stat`.
#[cfg(target_os = "linux")]
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// The process and all below it.
fn family(pid: u32) -> Vec<u32> {
    let (mut family, mut next) = (vec![pid], 0);
    while let Some(parent) = family.get(next) {
        let threads = fs::read_dir(format!("/proc/{parent}/task"));
        for thread in threads.into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            family.extend(children.split_whitespace().flat_map(str::parse::<u32>));
        }
        next += 1;
    }
    family
}

#[cfg(target_os = "linux")]
pub(super) fn cpu_time(pid: u32) -> Option<Duration> {
    let mut total = cpu_time_of_one(pid)?;
    for member in family(pid) {
        if member != pid {
            total += cpu_time_of_one(member).unwrap_or_default();
        }
        total += cpu_time_of_ended_children(member).unwrap_or_default();
    }
    Some(total)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn cpu_time(_: u32) -> Option<Duration> {
    None
}

#[cfg(target_os = "linux")]
fn cpu_time_of_one(pid: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, std::mem::MaybeUninit::<libc::timespec>::zeroed());
    // SAFETY: each call writes at most one value through a valid pointer, and a zeroed `timespec`
    // is initialised.
    let time = unsafe {
        let is_read = libc::clock_getcpuclockid(pid.cast_signed(), &raw mut clock) == 0
            && libc::clock_gettime(clock, time.as_mut_ptr()) == 0;
        is_read.then(|| time.assume_init())?
    };
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(target_os = "linux")]
fn cpu_time_of_ended_children(pid: u32) -> Option<Duration> {
    /// The place of `cutime` among the fields after the program's name. `cstime` follows it.
    const FIRST_FIELD: usize = 13;

    let status = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let fields = status.rsplit_once(')')?.1.split_whitespace();
    let ticks = fields.skip(FIRST_FIELD).take(2).flat_map(str::parse::<u32>);
    Some(ticks.map(|ticks| CLOCK_TICK * ticks).sum())
}

/// Those that it cannot also read through the same descriptor.
pub(super) fn files_open_for_writing(pid: u32) -> Vec<PathBuf> {
    /// The permissions of a descriptor's link say how it was opened.
    #[cfg(unix)]
    fn is_write_only(descriptor: &fs::DirEntry) -> bool {
        use std::os::unix::fs::PermissionsExt;
        let link = descriptor.metadata();
        link.is_ok_and(|link| link.permissions().mode() & 0o600 == 0o200)
    }
    #[cfg(not(unix))]
    fn is_write_only(_: &fs::DirEntry) -> bool {
        false
    }

    let lists = family(pid)
        .into_iter()
        .flat_map(|member| fs::read_dir(format!("/proc/{member}/fd")));
    let descriptors = lists.flatten().flatten().filter(is_write_only);
    descriptors
        .flat_map(|descriptor| fs::read_link(descriptor.path()))
        .collect()
}
