use std::path::PathBuf;

use super::usage;
use crate::{
    formats::{atomic, data_folder},
    store,
};

/// Make a checked, consistent copy of the database, also while a server is using it
#[derive(clap::Args)]
#[command(after_help = "Example:
  hivetune backup --out monday.db

To restore it, copy it into a new folder and serve that:
  mkdir restored && cp monday.db restored/hivetune.db && hivetune serve --data restored")]
pub struct Args {
    /// The folder with the database
    #[arg(long, env = "HIVETUNE_DATA", value_name = "DIR")]
    #[arg(default_value = super::serve::DEFAULT_DATA)]
    data: PathBuf,
    /// The copy. An earlier copy is replaced once the new copy has passed its check
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if atomic::is_stdout(&args.out) {
        return Err(usage("--out: a backup is checked on disk, so name a file"));
    }
    // The store has its own rule for the files of a data folder.
    if atomic::is_champion(&args.out) && data_folder::owner_of(&args.out).is_none() {
        let out = args.out.display();
        anyhow::bail!("cannot write {out}: it holds a run's champion; name another file");
    }
    super::signals::guard_drafts()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let bytes = runtime.block_on(store::backup(&args.data, &args.out))?;
    let (out, megabytes) = (args.out.display(), bytes as f64 / 1e6);
    tracing::info!("wrote {out} ({megabytes:.1} MB); it passed the integrity check");
    Ok(())
}
