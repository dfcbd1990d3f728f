//! `hivetune book`, from the built binary.

mod build;
mod files;
mod playing;
mod rules;
#[path = "../support/mod.rs"]
mod support;

use std::process::Output;

/// A scratch folder to run the binary in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Folder {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = support::hivetune();
        command
            .current_dir(self.0.path())
            .args(arguments.split(' '));
        command.output().unwrap()
    }

    /// The standard output of a command that must succeed.
    fn ok(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", support::stderr(&output));
        support::stdout(&output)
    }

    fn lines(&self, arguments: &str) -> Vec<String> {
        self.ok(arguments).lines().map(str::to_owned).collect()
    }

    /// Checks that a command fails with exit code 1 and says each of `phrases`.
    fn fails(&self, arguments: &str, phrases: &[&str]) {
        let output = self.run(arguments);
        let message = support::stderr(&output);
        assert_eq!(output.status.code(), Some(1), "{message}");
        for phrase in phrases {
            assert!(message.contains(phrase), "no {phrase:?} in {message}");
        }
    }
}

/// A game string with these moves.
fn game(game_type: &str, moves: &str) -> String {
    let plies = moves.split(';').count();
    let side = ["White", "Black"][plies % 2];
    format!("{game_type};InProgress;{side}[{}];{moves}", plies / 2 + 1)
}

fn plies(game: &str) -> usize {
    game.split(';').count() - 3
}
