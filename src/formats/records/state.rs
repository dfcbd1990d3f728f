//! The words by which a record says how its game stands.

use crate::hive::Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    Decided(Outcome),
    /// Ended by an organiser, with no word of who won.
    Adjudicated,
    /// Not over, or nobody knows how it ended.
    Open,
}

impl State {
    pub fn parse(word: &str) -> Option<State> {
        let word = word.trim().to_ascii_lowercase().replace(['_', ' '], "");
        // hivegame.com's lists wrap a result, as in `Finished(1-0)`.
        let wrapped = word.strip_prefix("finished(");
        match wrapped
            .and_then(|rest| rest.strip_suffix(')'))
            .unwrap_or(&word)
        {
            "whitewins" | "1-0" => Some(State::Decided(Outcome::WhiteWins)),
            "blackwins" | "0-1" => Some(State::Decided(Outcome::BlackWins)),
            "draw" | "1/2-1/2" | "½-½" => Some(State::Decided(Outcome::Draw)),
            "adjudicated" => Some(State::Adjudicated),
            // The misspelling is hivegame.com's.
            "inprogress" | "notstarted" | "*" | "unknown" | "unkown" => Some(State::Open),
            _ => None,
        }
    }
}

/// What a record says of its game's end, beside the moves.
#[derive(Default)]
pub(super) struct Stated {
    pub result: Option<Outcome>,
    pub termination: Option<String>,
}

impl Stated {
    /// Takes from `state` what is not known yet.
    pub fn add(&mut self, state: State) {
        match state {
            State::Decided(outcome) => self.result = self.result.or(Some(outcome)),
            State::Adjudicated if self.termination.is_none() => {
                self.termination = Some("adjudicated".to_owned());
            }
            State::Adjudicated | State::Open => {}
        }
    }
}
