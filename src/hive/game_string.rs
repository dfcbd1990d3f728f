//! UHP game strings, such as `Base;InProgress;White[2];wS1;bG1 -wS1`.

use std::{fmt, str::FromStr};

use super::{Board, GameType, Move, ParseGameTypeError, PlayError, excerpt};

/// Why text, or a list of moves, is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameStringError {
    #[error(transparent)]
    GameType(#[from] ParseGameTypeError),
    #[error("the second field, {0:?}, is not one of {states}", states = STATES.join(", "))]
    State(String),
    #[error("the third field, {0:?}, is not a turn such as White[1]")]
    Turn(String),
    /// `number` counts plies from 1.
    #[error("move {number}, {text:?}: {cause}")]
    Move {
        number: u32,
        text: String,
        cause: PlayError,
    },
}

const STATES: [&str; 5] = ["NotStarted", "InProgress", "Draw", "WhiteWins", "BlackWins"];

impl Board {
    /// Plays `moves` from the empty board, checking each.
    pub fn from_moves(
        game_type: GameType,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Board, GameStringError> {
        let mut board = Board::new(game_type);
        for mv in moves {
            board
                .play(mv)
                .map_err(|rule| board.refusal(&board.move_string(mv), rule.into()))?;
        }
        Ok(board)
    }

    fn refusal(&self, text: &str, cause: PlayError) -> GameStringError {
        GameStringError::Move {
            number: self.ply() + 1,
            text: excerpt(text),
            cause,
        }
    }
}

impl FromStr for Board {
    type Err = GameStringError;

    /// Reads a game string or a bare game type. The state and the turn must be well
    /// formed, but the moves decide them: engines disagree on both.
    fn from_str(text: &str) -> Result<Board, GameStringError> {
        let mut fields = text.trim().trim_end_matches(';').split(';').map(str::trim);
        let mut board = Board::new(fields.next().unwrap_or_default().parse()?);
        let Some(state) = fields.next() else {
            return Ok(board);
        };
        if !STATES.iter().any(|known| known.eq_ignore_ascii_case(state)) {
            return Err(GameStringError::State(excerpt(state)));
        }
        let turn = fields.next().unwrap_or_default();
        if !is_turn(turn) {
            return Err(GameStringError::Turn(excerpt(turn)));
        }
        for text in fields {
            board
                .play_str(text)
                .map_err(|cause| board.refusal(text, cause))?;
        }
        Ok(board)
    }
}

fn is_turn(text: &str) -> bool {
    text.strip_suffix(']')
        .and_then(|text| text.split_once('['))
        .is_some_and(|(color, number)| {
            (color.eq_ignore_ascii_case("White") || color.eq_ignore_ascii_case("Black"))
                && number.parse::<u32>().is_ok()
        })
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{};", self.game_type())?;
        match self.outcome() {
            Some(outcome) => write!(f, "{outcome}")?,
            None if self.ply() == 0 => f.write_str("NotStarted")?,
            None => f.write_str("InProgress")?,
        }
        write!(f, ";{}[{}]", self.turn(), self.ply() / 2 + 1)?;
        let mut replay = Board::new(self.game_type());
        for mv in self.moves() {
            write!(f, ";{}", replay.move_string(mv))?;
            replay.play_unchecked(mv);
        }
        Ok(())
    }
}
