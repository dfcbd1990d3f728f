//! The operator's list of what a client may name.

use std::path::PathBuf;

use super::config::Named;
use crate::formats::text::excerpt;

/// Which files and engines a run's settings may name.
#[derive(Clone, Debug)]
pub enum Access {
    /// For the user who started the process.
    Any,
    /// For clients of the API: only exactly these commands and paths.
    Listed {
        engines: Vec<String>,
        files: Vec<PathBuf>,
    },
}

impl Access {
    pub(super) fn check(&self, named: &Named) -> Result<(), String> {
        let Self::Listed { engines, files } = self else {
            return Ok(());
        };
        let refusal = |what: &str, flag| {
            let what = excerpt(what);
            format!("`{what}` is not one that the server's operator has listed with {flag}")
        };
        match *named {
            Named::Engine(command) => {
                let is_it = |listed: &String| listed.trim_start_matches("uhp:").trim() == command;
                if !engines.iter().any(is_it) {
                    return Err(format!("the engine {}", refusal(command, "--allow-engine")));
                }
            }
            Named::File(path) if !files.iter().any(|listed| listed == path) => {
                let path = path.to_string_lossy();
                return Err(format!("the file {}", refusal(&path, "--allow-file")));
            }
            _ => {}
        }
        Ok(())
    }
}
