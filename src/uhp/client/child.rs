//! A child process that cannot outlive this one.

use std::process::{self, Command, Stdio};
use std::{env, io};

use super::{Launch, watchdog::Watchdog};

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
        let (process, _watchdog) = Watchdog::spawn(&mut command)?;
        Ok(Self { process, _watchdog })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Either call fails only if the process has gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
