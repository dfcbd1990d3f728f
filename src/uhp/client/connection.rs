//! Commands and replies over an engine's pipes, with deadlines and bounded memory.
//!
//! Each pipe has a thread, so that an engine that stops reading or never stops writing
//! cannot block the caller. The threads end when the engine's death closes the pipes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::child::Child;
use super::{ClientError, FaultKind, Launch, Stopwatch};
use crate::formats::text::{self, excerpt};

const MAX_REPLY_BYTES: u64 = 1 << 20;
const LONGEST_LAST_WORDS: usize = 200;
const POLL: Duration = Duration::from_millis(20);

/// The non-empty lines before an `ok`.
pub(super) struct Reply(pub Vec<String>);

impl Reply {
    /// The line by which the engine refuses a command.
    pub fn refusal(&self) -> Option<&str> {
        let refuses = |line: &&str| matches!(line.split(' ').next(), Some("err" | "invalidmove"));
        self.0.iter().map(String::as_str).find(refuses)
    }

    /// The last line that `is_answer`, since an engine may print anything before and after it.
    /// If there is none, it is the last line.
    pub fn answer(&self, is_answer: impl Fn(&str) -> bool) -> &str {
        let answer = self.0.iter().rfind(|line| is_answer(line));
        answer.or(self.0.last()).map_or("", String::as_str)
    }
}

struct Flood;

pub(super) struct Connection {
    child: Child,
    commands: Sender<String>,
    replies: Receiver<Result<Reply, Flood>>,
    last_words: Receiver<String>,
    secrets: Vec<String>,
}

impl Connection {
    pub fn open(launch: &Launch) -> io::Result<Self> {
        let mut child = Child::spawn(launch)?;
        let process = &mut child.process;
        let mut input = process.stdin.take().expect("stdin is piped");
        let output = process.stdout.take().expect("stdout is piped");
        let errors = process.stderr.take().expect("stderr is piped");

        let (commands, to_write) = mpsc::channel::<String>();
        let (on_reply, replies) = mpsc::sync_channel(1);
        let (on_last_words, last_words) = mpsc::channel();
        let named = |name: &str| thread::Builder::new().name(name.to_owned());
        named("uhp-stdin").spawn(move || {
            to_write
                .iter()
                .try_for_each(|line| input.write_all(line.as_bytes()))
        })?;
        named("uhp-stdout").spawn(move || read_replies(output, &on_reply))?;
        named("uhp-stderr").spawn(move || on_last_words.send(last_line(errors)))?;
        Ok(Self {
            child,
            commands,
            replies,
            last_words,
            secrets: launch.secrets.clone(),
        })
    }

    pub fn pid(&self) -> u32 {
        self.child.process.id()
    }

    /// What the engine has printed, without any secret that it was given.
    pub fn without_secrets(&self, printed: &str) -> String {
        let hide = |text: String, secret: &String| text.replace(secret, "***");
        self.secrets.iter().fold(printed.to_owned(), hide)
    }

    /// The start of what the engine has printed, fit to be quoted in a message.
    pub fn quote(&self, printed: &str) -> String {
        excerpt(&self.without_secrets(printed))
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.process.try_wait(), Ok(None))
    }

    pub fn ask(
        &mut self,
        command: &str,
        patience: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Reply, ClientError> {
        tracing::trace!(pid = self.pid(), "to engine: {command}");
        // A dead engine shows as the end of its output.
        let _ = self.commands.send(format!("{command}\n"));
        self.receive(
            &format!("answer to `{}`", excerpt(command)),
            patience,
            abandon,
        )
    }

    /// Waits for the next reply, which messages call `what`.
    pub fn receive(
        &mut self,
        what: &str,
        patience: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Reply, ClientError> {
        let began = Stopwatch::start();
        let (kind, detail) = loop {
            if abandon() {
                return Err(ClientError::Abandoned);
            }
            let left = patience.saturating_sub(began.elapsed());
            match self.replies.recv_timeout(left.min(POLL)) {
                Ok(Ok(reply)) => {
                    tracing::trace!(
                        pid = self.pid(),
                        "from engine: {:?}",
                        self.without_secrets(&reply.0.join("\n"))
                    );
                    return Ok(reply);
                }
                Ok(Err(Flood)) => {
                    break (
                        FaultKind::Protocol,
                        format!("its {what} passed 1 MB with no `ok`"),
                    );
                }
                Err(RecvTimeoutError::Disconnected) => {
                    break (
                        FaultKind::Crash,
                        format!("it gave no {what}, and {}", self.manner_of_death()),
                    );
                }
                Err(RecvTimeoutError::Timeout) if left.is_zero() => {
                    let seconds = patience.as_secs_f64();
                    break (
                        FaultKind::Hang,
                        format!("it gave no {what} within {seconds} s"),
                    );
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        Err(ClientError::fault(kind, detail))
    }

    fn manner_of_death(&mut self) -> String {
        let last_words = self.last_words.recv_timeout(Duration::from_secs(1));
        // The pipes close a moment before the status can be had.
        let status = (0..50).find_map(|_| {
            thread::sleep(POLL / 2);
            self.child.process.try_wait().ok().flatten()
        });
        let end = status.map_or("closed its output".to_owned(), |status| {
            format!("ended ({status})")
        });
        match last_words {
            Ok(words) if !words.is_empty() => {
                let words = self.without_secrets(&words);
                let words = words.chars().filter(|c| !c.is_control());
                format!(
                    "{end} saying: {}",
                    words.take(LONGEST_LAST_WORDS).collect::<String>()
                )
            }
            _ => end,
        }
    }
}

fn read_replies(output: impl Read, replies: &SyncSender<Result<Reply, Flood>>) {
    let mut output = BufReader::new(output).take(MAX_REPLY_BYTES);
    let (mut lines, mut bytes) = (Vec::new(), Vec::new());
    while output
        .read_until(b'\n', &mut bytes)
        .is_ok_and(|count| count > 0)
    {
        match text::decode(&bytes).trim() {
            "" => {}
            "ok" => {
                if replies.send(Ok(Reply(std::mem::take(&mut lines)))).is_err() {
                    return;
                }
                output.set_limit(MAX_REPLY_BYTES);
            }
            line => lines.push(line.to_owned()),
        }
        bytes.clear();
    }
    if output.limit() == 0 {
        let _ = replies.send(Err(Flood));
    }
}

/// Drains `errors`, and keeps the start of the last line with something on it.
fn last_line(errors: impl Read) -> String {
    let mut errors = BufReader::new(errors);
    let (mut last, mut bytes) = (Vec::new(), Vec::new());
    while errors
        .by_ref()
        .take(4096)
        .read_until(b'\n', &mut bytes)
        .is_ok_and(|count| count > 0)
    {
        // A Rust program follows the cause of a panic with this.
        if !bytes.trim_ascii().is_empty() && !bytes.starts_with(b"note: run with `RUST_BACKTRACE") {
            std::mem::swap(&mut last, &mut bytes);
        }
        bytes.clear();
    }
    text::decode(last.trim_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_words_of_a_panic_are_its_cause() {
        let errors = "panicked at a.rs:\nno weights\nnote: run with `RUST_BACKTRACE=1` to see\n\n";
        assert_eq!(last_line(errors.as_bytes()), "no weights");
    }
}
