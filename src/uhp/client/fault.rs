//! The ways in which an outside engine can fail.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something an engine did that costs it the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// It exited, or closed its output.
    Crash,
    /// It did not answer.
    Hang,
    /// It went past its time for a move.
    Overrun,
    IllegalMove,
    /// It refused a valid command, or its answer was not UHP.
    Protocol,
}

impl FaultKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Overrun => "overrun",
            Self::IllegalMove => "illegal_move",
            Self::Protocol => "protocol",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind.name(), self.detail)
    }
}

/// Why a request got no usable answer. The engine must not be asked again.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("abandoned")]
    Abandoned,
    #[error("{}", .0.detail)]
    Fault(Fault),
    /// The engine cannot be run as asked, so no game with it would mean anything.
    #[error("{0}")]
    Unfit(String),
}

impl ClientError {
    pub(super) fn fault(kind: FaultKind, detail: String) -> Self {
        Self::Fault(Fault { kind, detail })
    }
}
