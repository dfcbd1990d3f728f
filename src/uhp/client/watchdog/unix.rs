use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A shell that leads the process's group, and kills the group once its own input ends. The kernel
/// ends that input however we die, so this holds for `kill -9`. Unlike a parent-death signal, it
/// also reaches an engine behind a wrapper script.
pub struct Watchdog(Child);

impl Watchdog {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let shell = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| io::Error::other(format!("/bin/sh must watch over it: {error}")))?;
        command.process_group(shell.id().cast_signed());
        let watchdog = Self(shell);
        Ok((command.spawn()?, watchdog))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // `wait` closes the shell's input first.
        let _ = self.0.wait();
    }
}
