//! Outside engines with the habits of real ones: their files, their clocks and their secrets.

#![cfg(unix)]

mod clocks;
mod inputs;
mod players;
mod secrets;
#[path = "../support/mod.rs"]
mod support;
mod trust;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use support::{BINARY, Process, stderr, wait_for};
use tempfile::TempDir;

const SHORT: &str = "--depth 1 --pairs 1 --max-plies 16";

/// A working directory with `habit.py` in it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Option<Self> {
        support::program("python3")?;
        let folder = Self(TempDir::new().unwrap());
        folder.write("habit.py", include_str!("habit.py"));
        Some(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `words` are split as a shell would.
    fn command(&self, words: &str) -> Command {
        let mut command = support::hivetune();
        command.current_dir(&self.0).env("HIVETUNE", BINARY);
        command.env("XDG_STATE_HOME", self.path("state"));
        command.args(shlex::split(words).unwrap());
        command
    }

    fn run(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    #[track_caller]
    fn succeed(&self, words: &str) -> Output {
        let output = self.run(words);
        assert!(output.status.success(), "{}", stderr(&output));
        output
    }

    #[track_caller]
    fn report(&self, words: &str) -> Value {
        serde_json::from_slice(&self.succeed(&format!("match {words} --json")).stdout).unwrap()
    }

    /// Its log is `server.log`.
    fn serve(&self, words: &str) -> Server {
        let mut command = self.command(&format!("serve --listen 127.0.0.1:0 --workers 1 {words}"));
        let log = fs::File::create(self.path("server.log")).unwrap();
        let mut process = Process::spawn(command.stderr(log));
        let url = wait_for("the server", || {
            let log = self.read("server.log");
            assert!(process.try_wait().unwrap().is_none(), "{log}");
            Some(
                log.split_once("listening on ")?
                    .1
                    .split_once('\n')?
                    .0
                    .to_owned(),
            )
        });
        Server {
            _process: process,
            url,
        }
    }
}

struct Server {
    _process: Process,
    url: String,
}

impl Server {
    /// The body, whatever the status.
    fn text(&self, path: &str) -> String {
        let request = ureq::get(format!("{}/api/{path}", self.url));
        let mut reply = request
            .config()
            .http_status_as_error(false)
            .build()
            .call()
            .unwrap();
        reply.body_mut().read_to_string().unwrap()
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path)).unwrap()
    }

    fn post(&self, path: &str, body: Value) -> (u16, String) {
        let request = ureq::post(format!("{}/api/{path}", self.url));
        let request = request.config().http_status_as_error(false).build();
        let mut reply = request.send_json(body).unwrap();
        (
            reply.status().as_u16(),
            reply.body_mut().read_to_string().unwrap(),
        )
    }

    #[track_caller]
    fn accept(&self, path: &str, body: Value) {
        let (status, text) = self.post(path, body);
        assert!(status < 300, "{text}");
    }

    /// Waits until a run or a match is running no more.
    #[track_caller]
    fn ended(&self, path: &str) -> Value {
        wait_for(path, || {
            Some(self.get(path)).filter(|job| job["state"] != "running")
        })
    }
}
