//! A child process that cannot outlive this one.

use std::process::{self, Command, Stdio};
use std::{env, io};

use super::Launch;

/// The variables that begin so hold hivetune's own tokens and logins, or those of other engines.
const PRIVATE_PREFIXES: [&str; 4] = [
    "HIVETUNE_TOKEN",
    "HIVETUNE_NATS",
    "HIVETUNE_SERVER",
    "HIVETUNE_ALLOW_",
];

/// A process with piped input and output. It is killed, with any processes that it has
/// started, when this value is dropped or this process dies.
pub(super) struct Child {
    pub process: process::Child,
    _watchdog: Watchdog,
}

impl Child {
    pub fn spawn(launch: &Launch) -> io::Result<Self> {
        let mut command = Command::new(&launch.program);
        if let Some(directory) = &launch.directory {
            command.current_dir(directory);
        }
        for (name, _) in env::vars_os() {
            let upper_case = name.to_string_lossy().to_ascii_uppercase();
            if PRIVATE_PREFIXES
                .iter()
                .any(|prefix| upper_case.starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        command
            .args(&launch.arguments)
            .envs(launch.env.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let _watchdog = Watchdog::guard(&mut command)?;
        Ok(Self {
            process: command.spawn()?,
            _watchdog,
        })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Either call fails only if the process has gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A shell that leads the child's process group, and kills the group once its own input
/// ends. The kernel ends that input however we die, so this holds for `kill -9`. Unlike a
/// parent-death signal, it also reaches an engine behind a wrapper script. The separate
/// group keeps a terminal's Ctrl-C from looking like a crash of the engine.
struct Watchdog(Option<process::Child>);

impl Watchdog {
    #[cfg(unix)]
    fn guard(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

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
        Ok(Self(Some(shell)))
    }

    #[cfg(not(unix))]
    fn guard(_: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            // `wait` closes the shell's input first.
            let _ = shell.wait();
        }
    }
}
