use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::{io, ptr};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// The only handle of a job, whose processes Windows kills once it is closed.
pub struct Watchdog(OwnedHandle);

impl Watchdog {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let watchdog = Self::new()?;
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        let is_in_job = unsafe {
            AssignProcessToJobObject(watchdog.0.as_raw_handle(), child.as_raw_handle()) != 0
        };
        let error = io::Error::last_os_error();
        // A process that has ended already cannot join, and its last words say more.
        if !is_in_job && child.try_wait()?.is_none() {
            child.kill()?;
            return Err(error);
        }
        Ok((child, watchdog))
    }

    fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the result is null or a handle that is ours.
        let job =
            unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the pointer and the size are those of the type that this class of limits takes.
        let is_set = unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ) != 0
        };
        if !is_set {
            return Err(io::Error::last_os_error());
        }
        Ok(Self(job))
    }
}
