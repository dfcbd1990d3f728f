//! A broker, and the processes that connect to it.

use std::fs;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use crate::support::{Process, free_port, hivetune, program, wait_for};

/// A run with a few dozen quick pairs in each generation.
pub fn run_file(generations: u32) -> String {
    format!(
        "generations = {generations}\nseed = 7\nmax_plies = 61\n\
         [search]\ndepth = 1\nquiescence = 1\n\
         [evolution]\npopulation = 12\n\
         [tournament]\npairs = 4\n\
         [challenge]\nevery = 2\npairs = 30\n\
         [proof]\npairs = 5\nfinal_pairs = 10\nsearch = {{ depth = 1, quiescence = 0 }}\n\
         [openings]\nbuild = 0\n"
    )
}

/// A process whose stderr can be read while it runs.
pub struct Logged {
    pub process: Process,
    log: NamedTempFile,
}

impl Logged {
    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let process = Process::spawn(command.stdout(Stdio::null()).stderr(log.reopen().unwrap()));
        Self { process, log }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait_to_say(&self, words: &str) {
        wait_for(words, || self.log().contains(words).then_some(()));
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        wait_for("a process to end", || self.process.try_wait().unwrap()).code()
    }
}

impl Drop for Logged {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let last: Vec<_> = log.lines().rev().take(30).collect();
            eprintln!(
                "--- process {}, last line first\n{}",
                self.process.id(),
                last.join("\n")
            );
        }
    }
}

pub struct Rig {
    pub folder: TempDir,
    pub port: u16,
    nats_server: PathBuf,
}

impl Rig {
    pub fn new() -> Option<Self> {
        Some(Self {
            nats_server: program("nats-server")?,
            folder: tempfile::tempdir().unwrap(),
            port: free_port(),
        })
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// Starts the broker with an empty store.
    pub fn broker(&self, flags: &str) -> Logged {
        let store = tempfile::tempdir_in(&self.folder).unwrap().keep();
        let mut command = Command::new(&self.nats_server);
        command.args(["--addr", "127.0.0.1", "--port", &self.port.to_string()]);
        command
            .arg("--store_dir")
            .arg(store)
            .args(flags.split_whitespace());
        let broker = Logged::spawn(command.current_dir(&self.folder));
        wait_for("the broker", || {
            TcpStream::connect(("127.0.0.1", self.port)).ok()
        });
        broker
    }

    /// A command with `words` split at spaces, pointed at the broker.
    pub fn command(&self, words: &str) -> Command {
        let mut command = hivetune();
        command
            .args(words.split_whitespace())
            .current_dir(&self.folder);
        command
            .env("HIVETUNE_NATS", self.url())
            .env("HIVETUNE_LISTEN", "127.0.0.1:0");
        command
    }

    pub fn worker(&self) -> Logged {
        Logged::spawn(&mut self.command("worker --workers 1"))
    }

    /// A server with one run, whose files are kept in the folder `name`.
    pub fn tune(&self, name: &str, run_file: &str, local_workers: u32) -> Command {
        fs::write(self.folder.path().join("run.toml"), run_file).unwrap();
        self.command(&format!(
            "tune run.toml --data {name} --out {name} --workers {local_workers}"
        ))
    }

    /// The champion that `server` leaves in the folder `name`, with its Elo and games.
    #[track_caller]
    pub fn champion(&self, name: &str, mut server: Logged) -> Value {
        assert_eq!(server.exit_code(), Some(0), "{}", server.log());
        let file = self.folder.path().join(name).join("champion.json");
        serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
    }

    pub fn local_champion(&self, run_file: &str) -> Value {
        self.champion(
            "local",
            Logged::spawn(self.tune("local", run_file, 2).env_remove("HIVETUNE_NATS")),
        )
    }
}
