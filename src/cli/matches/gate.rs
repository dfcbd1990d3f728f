//! `--must-pass`, which lets a script fail on the verdict of a sequential test.

use crate::{contest::Report, stats::Verdict};

#[derive(clap::Args)]
pub struct Gate {
    /// Exit with 3 unless the test of --sprt accepts H1
    #[arg(long)]
    pub must_pass: bool,
}

/// It has an exit code of its own, so that a script can tell it from a match that broke off.
#[derive(Debug, thiserror::Error)]
pub enum NotPassed {
    #[error("the test accepted H0, so the first player has not passed")]
    Rejected,
    #[error("the match ended without a verdict, so the first player has not passed")]
    Undecided,
}

impl NotPassed {
    pub const EXIT_CODE: u8 = 3;
}

impl Gate {
    /// Refuses the flag before anybody waits for a match that has no test.
    pub fn check_use(&self, has_test: bool) -> anyhow::Result<()> {
        if self.must_pass && !has_test {
            return Err(crate::cli::usage("--must-pass needs a match with --sprt"));
        }
        Ok(())
    }

    pub fn judge(&self, report: &Report) -> Result<(), NotPassed> {
        if !self.must_pass {
            return Ok(());
        }
        let test = report.matches.first().and_then(|duel| duel.sprt.as_ref());
        match test.and_then(|test| test.verdict) {
            Some(Verdict::H1) => Ok(()),
            Some(Verdict::H0) => Err(NotPassed::Rejected),
            None => Err(NotPassed::Undecided),
        }
    }
}
