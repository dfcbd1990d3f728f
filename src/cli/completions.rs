//! `hivetune completions`

use std::io::{self, Write};

use clap::CommandFactory;

/// Print a script that completes hivetune's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune completions bash > ~/.local/share/bash-completion/completions/hivetune
  hivetune completions fish > ~/.config/fish/completions/hivetune.fish")]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut super::Cli::command(),
        "hivetune",
        &mut script,
    );
    Ok(io::stdout().write_all(&script)?)
}
