//! `hivetune run-file`

use std::io::{self, Write};

use crate::run::config::keys::{self, Key};

const WIDTH: usize = 90;

/// Print a run file with every key explained, and its default commented out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune run-file > my-run.toml
  hivetune run-file --engine 'uhp:nokamute uhp' > nokamute.toml")]
pub struct Args {
    /// Start this engine, and print a short run file that tunes the options it lists
    #[arg(long, value_name = "COMMAND")]
    engine: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let text = match &args.engine {
        Some(command) => super::scaffold::run_file(command)?,
        None => text(),
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn text() -> String {
    let mut text = "## A run file for `hivetune tune FILE`. To change a setting, remove the # \
                    before it.\n"
        .to_owned();
    let mut keys = keys::all().to_vec();
    // TOML wants a table's own keys before any table within it.
    let tables: Vec<_> = keys.iter().map(|key| split(key).0.to_owned()).collect();
    keys.sort_by_key(|key| tables.iter().position(|table| table == split(key).0));
    let mut current = "";
    for key in &keys {
        let (table, name) = split(key);
        if std::mem::replace(&mut current, table) != table {
            text += &format!("\n[{table}]\n");
        }
        text += &format!("\n{}", comment(&explanation(key)));
        text += &match toml::Value::try_from(&key.default) {
            Ok(default) => format!("# {name} = {default}\n"),
            // TOML has no null.
            Err(_) => format!("## Not set by default.\n# {name} =\n"),
        };
    }
    text
}

/// The table and the name within it.
fn split(key: &Key) -> (&str, &str) {
    key.key.rsplit_once('.').unwrap_or(("", &key.key))
}

fn explanation(key: &Key) -> String {
    let mut text = key.description.clone();
    if let Some(choices) = &key.choices {
        let choices: Vec<_> = choices.iter().map(ToString::to_string).collect();
        text += &format!(" One of {}.", choices.join(", "));
    } else if let Some(range) = key.range() {
        text += &format!(" From {} to {}.", range.start(), range.end());
    }
    text
}

fn comment(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("## {word}")),
        }
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::RunConfig;

    #[test]
    fn the_file_means_the_defaults_with_or_without_its_comment_marks() {
        let defaults = RunConfig::from_toml("").unwrap();
        let text = text();
        assert_eq!(RunConfig::from_toml(&text).unwrap(), defaults);

        let set = text.lines().filter(|line| !line.ends_with('='));
        let set: Vec<_> = set
            .map(|line| line.strip_prefix("# ").unwrap_or(line))
            .collect();
        assert_eq!(RunConfig::from_toml(&set.join("\n")).unwrap(), defaults);
    }

    #[test]
    fn every_key_is_explained() {
        for key in keys::all() {
            assert!(!key.description.is_empty(), "{}", key.key);
        }
    }
}
