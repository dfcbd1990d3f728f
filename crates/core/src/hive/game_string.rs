//! UHP game strings, such as `Base;InProgress;White[2];wS1;bG1 -wS1`.

use std::{fmt, str::FromStr};

use super::{Board, GameType, IllegalMove, Move, Outcome, ParseGameTypeError, PlayError, excerpt};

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
/// What hivegame.com calls a game that ended with no winner. The misspelling is theirs.
const STATES_WITHOUT_RESULT: [&str; 3] = ["Adjudicated", "Unknown", "Unkown"];

impl Board {
    /// Plays `moves` from the empty board, checking each as [`Board::play`] does.
    pub fn from_moves(
        game_type: GameType,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Board, GameStringError> {
        Board::replay(game_type, moves, Board::play)
    }

    /// As [`Board::from_moves`], for a game that may have been played elsewhere.
    pub fn from_recorded_moves(
        game_type: GameType,
        moves: impl IntoIterator<Item = Move>,
    ) -> Result<Board, GameStringError> {
        Board::replay(game_type, moves, Board::play_recorded)
    }

    fn replay(
        game_type: GameType,
        moves: impl IntoIterator<Item = Move>,
        play: fn(&mut Board, Move) -> Result<(), IllegalMove>,
    ) -> Result<Board, GameStringError> {
        let mut board = Board::new(game_type);
        for mv in moves {
            play(&mut board, mv)
                .map_err(|rule| board.refusal(&board.move_string(mv), rule.into()))?;
        }
        Ok(board)
    }

    /// The game type, the state and the turn, with `result` as the state if there is one.
    pub fn header(&self, result: Option<Outcome>) -> String {
        let state = match result {
            Some(outcome) => outcome.to_string(),
            None if self.ply() == 0 => "NotStarted".to_owned(),
            None => "InProgress".to_owned(),
        };
        let (game_type, turn) = (self.game_type(), self.turn());
        format!("{game_type};{state};{turn}[{}]", self.ply() / 2 + 1)
    }

    /// The text of each move played so far.
    pub fn move_strings(&self) -> impl Iterator<Item = String> {
        let mut replay = Board::new(self.game_type());
        self.moves().map(move |mv| {
            let text = replay.move_string(mv);
            replay.play_unchecked(mv);
            text
        })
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
    ///
    /// The moves are history: a queen may come on a player's first turn, and a forced
    /// pass may be left out.
    fn from_str(text: &str) -> Result<Board, GameStringError> {
        let mut fields = text.trim().trim_end_matches(';').split(';').map(str::trim);
        let mut board = Board::new(fields.next().unwrap_or_default().parse()?);
        let Some(state) = fields.next() else {
            return Ok(board);
        };
        let mut states = STATES.iter().chain(&STATES_WITHOUT_RESULT);
        if !states.any(|known| known.eq_ignore_ascii_case(state)) {
            return Err(GameStringError::State(excerpt(state)));
        }
        let turn = fields.next().unwrap_or_default();
        if !is_turn(turn) {
            return Err(GameStringError::Turn(excerpt(turn)));
        }
        for text in fields {
            let parsed = board.parse_move(text);
            let mv = parsed.map_err(|cause| board.refusal(text, cause.into()))?;
            let played = board.play_recorded(mv);
            played.map_err(|rule| board.refusal(text, rule.into()))?;
        }
        Ok(board)
    }
}

/// Whether `text` has the form of a game string's third field, such as `White[1]`.
pub fn is_turn(text: &str) -> bool {
    text.strip_suffix(']')
        .and_then(|text| text.split_once('['))
        .is_some_and(|(color, number)| {
            (color.eq_ignore_ascii_case("White") || color.eq_ignore_ascii_case("Black"))
                && number.parse::<u32>().is_ok()
        })
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.header(self.outcome()))?;
        self.move_strings()
            .try_for_each(|text| write!(f, ";{text}"))
    }
}
