use std::{fs, path::Path};

use clap::CommandFactory;

use super::*;

/// Parses each `hivetune` command in some lines of shell, and returns how many there are.
fn parse_commands(script: &str) -> usize {
    let mut count = 0;
    for line in script.replace("\\\n", " ").lines() {
        let words = shlex::split(line).unwrap_or_default();
        for part in words.split(|word| ["|", "&&", ">", "<", "&"].contains(&word.as_str())) {
            let command = part.iter().skip_while(|word| word.contains('='));
            let command: Vec<_> = command.map(|word| word.trim_end_matches(';')).collect();
            if command.first() == Some(&"hivetune") {
                count += 1;
                if let Err(error) = Cli::try_parse_from(command) {
                    assert!(!error.use_stderr(), "{line}\n{error}");
                }
            }
        }
    }
    count
}

#[test]
fn every_command_has_an_example_that_parses() {
    let cli = Cli::command();
    let mut commands = vec![&cli];
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands());
        let help = command.get_after_help().map(ToString::to_string);
        let examples = parse_commands(&help.unwrap_or_default());
        assert!(examples > 0, "{} has no example", command.get_name());
    }
}

#[test]
fn every_command_in_the_manual_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap();
    let pages = pages.map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages.chain(["README.md", "weights/README.md"].map(|name| root.join(name))) {
        if page.extension().is_some_and(|extension| extension == "md") {
            for block in fs::read_to_string(page).unwrap().split("```sh\n").skip(1) {
                count += parse_commands(block.split("```").next().unwrap());
            }
        }
    }
    assert!(count > 30, "only {count} commands were found");
}
