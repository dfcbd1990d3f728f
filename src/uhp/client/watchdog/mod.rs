//! Kills a process, and all that it has started, when its `Watchdog` is dropped or we die in any
//! way. The process is in a group of its own, so a terminal's Ctrl-C does not look like its crash.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::Watchdog;
#[cfg(windows)]
pub(super) use windows::Watchdog;
