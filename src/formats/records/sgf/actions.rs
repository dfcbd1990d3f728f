//! Turns clicks into moves. A player may pick up and drop any number of pieces in a turn;
//! only what stands at `done` is played.

use super::super::replay::{Replay, split_place};
use super::super::{Parsed, Problem};
use crate::hive::{Color, GameType, Move, Outcome, Piece, Placed};

/// Boardspace's grid is this many lettered columns and numbered rows, and wraps around.
const GRID: i32 = 26;

/// A column and a row.
type Cell = (i32, i32);

/// From a reference piece to the cell that each spelling names.
const PLACES: [(Cell, &str, &str); 7] = [
    ((0, 0), "", ""),
    ((1, 0), "", "-"),
    ((1, 1), "", "/"),
    ((0, -1), "", "\\"),
    ((-1, 0), "-", ""),
    ((-1, -1), "/", ""),
    ((0, 1), "\\", ""),
];

enum Pending {
    Drop {
        piece: Piece,
        cell: Cell,
        place: String,
    },
    Pass,
    Ending(Outcome),
    /// An offer of a draw, or its refusal, which takes a `done` but is not a move.
    Talk,
}

pub(super) struct Table {
    replay: Replay,
    pending: Option<Pending>,
    picked: Option<Piece>,
    /// The cell of the first piece, and the seat that played it.
    origin: Cell,
    white_seat: Option<usize>,
    /// Whether the black pieces moved first, which makes them White for us.
    swapped: bool,
    ending: Option<Outcome>,
}

impl Table {
    pub fn new(game_type: GameType) -> Self {
        Self {
            replay: Replay::new(game_type),
            pending: None,
            picked: None,
            origin: (0, 0),
            white_seat: None,
            swapped: false,
            ending: None,
        }
    }

    pub fn ply(&self) -> u32 {
        self.replay.board().ply()
    }

    /// Takes one entry of the log, such as `12 dropb wQ O 13 wS1-`. Those that change nothing
    /// on the board, such as clocks and chat, are passed over.
    pub fn act(&mut self, seat: usize, entry: &str) -> Result<(), Problem> {
        let lower = entry.to_ascii_lowercase();
        let words = lower.split_whitespace();
        let words: Vec<&str> = words
            .skip_while(|word| word.parse::<u32>().is_ok())
            .collect();
        let Some((&verb, arguments)) = words.split_first() else {
            return Ok(());
        };
        let unreadable = self.replay.problem(entry, "cannot read its piece and cell");
        let loser = self.color_of(seat);
        match verb {
            "pickb" => {
                self.picked = parse_cell(arguments).and_then(|cell| self.top(cell, None));
                self.pending = None;
            }
            "pick" | "drop" | "reset" => (self.pending, self.picked) = (None, None),
            "undo" if self.pending.is_none() => self.replay.undo(),
            "undo" => self.pending = None,
            "dropb" | "pdropb" => self.drop(seat, None, arguments).ok_or(unreadable)?,
            "move" | "pmove" | "movedone" | "pmovedone" => {
                let parts = arguments.split_first();
                let dropped = parts.and_then(|(color, rest)| self.drop(seat, Some(color), rest));
                dropped.ok_or(unreadable)?;
            }
            "pass" | "passdone" => self.pending = Some(Pending::Pass),
            "resign" if loser == Color::White => self.end(Outcome::BlackWins),
            "resign" => self.end(Outcome::WhiteWins),
            "acceptdraw" => self.end(Outcome::Draw),
            "offerdraw" | "declinedraw" => self.pending = Some(Pending::Talk),
            // Newer files record a forced pass as a turn in which nothing happens.
            "done" if self.pending.is_none() && self.must_pass(seat) => {
                self.pending = Some(Pending::Pass);
            }
            _ => {}
        }
        if verb.ends_with("done") {
            self.commit()
        } else {
            Ok(())
        }
    }

    /// The game, with a result only if a player conceded one, and White's seat.
    pub fn finish(mut self) -> Result<(Parsed, usize), Problem> {
        self.commit()?;
        let mut parsed = self.replay.finish();
        parsed.record.result = self.ending;
        Ok((parsed, self.white_seat.unwrap_or(0)))
    }

    fn end(&mut self, outcome: Outcome) {
        self.pending = Some(Pending::Ending(outcome));
    }

    fn color_of(&self, seat: usize) -> Color {
        Color::ALL[usize::from(seat != self.white_seat.unwrap_or(0))]
    }

    fn must_pass(&self, seat: usize) -> bool {
        let board = self.replay.board();
        board.turn() == self.color_of(seat) && *board.legal_moves() == [Move::PASS]
    }

    fn drop(&mut self, seat: usize, color: Option<&str>, arguments: &[&str]) -> Option<()> {
        let (name, rest) = arguments.split_first()?;
        let (cell, place) = (parse_cell(rest)?, rest.get(2).copied().unwrap_or("."));
        self.white_seat.get_or_insert(seat);
        // Older files leave out the colour, and there `b1` is a beetle.
        let written = parse_piece(name).or_else(|| parse_piece(&format!("{}{name}", color?)));
        if self.ply() == 0 {
            self.swapped = written.is_some_and(|piece| piece.color() == Color::Black);
        }
        let piece = written.map(|piece| self.ours(piece)).or_else(|| {
            let own = self
                .picked
                .map_or(self.color_of(seat), |piece| piece.color());
            parse_piece(&format!("{}{name}", letter(own)))
        })?;
        let is_put_back = self.top(cell, None) == Some(piece);
        let place = place.to_owned();
        self.pending = (!is_put_back).then_some(Pending::Drop { piece, cell, place });
        Some(())
    }

    fn commit(&mut self) -> Result<(), Problem> {
        self.picked = None;
        match self.pending.take() {
            Some(Pending::Drop { piece, cell, .. }) if self.ply() == 0 => {
                self.origin = cell;
                self.replay.play(&piece.to_string())?;
            }
            Some(Pending::Drop { piece, cell, place }) => {
                let text = format!("{piece} {place}");
                let place = self.spell(piece, cell, &place);
                let apart = || {
                    self.replay
                        .problem(&text, "the cell does not touch the hive")
                };
                let place = place.ok_or_else(apart)?;
                self.replay.play(&format!("{piece} {place}"))?;
            }
            Some(Pending::Pass) => self.replay.play("pass")?,
            Some(Pending::Ending(outcome)) => self.ending = Some(outcome),
            Some(Pending::Talk) | None => {}
        }
        Ok(())
    }

    /// The file's own name for the cell, or, where it has only a dot, one from the grid.
    fn spell(&self, piece: Piece, (column, row): Cell, place: &str) -> Option<String> {
        let (before, name, after) = split_place(place);
        match parse_piece(name).map(|reference| self.ours(reference)) {
            Some(reference) if reference != piece => Some(format!("{before}{reference}{after}")),
            None if place != "." => Some(place.to_owned()),
            _ => PLACES.iter().find_map(|&((right, up), before, after)| {
                let reference = self.top((column - right, row - up), Some(piece))?;
                Some(format!("{before}{reference}{after}"))
            }),
        }
    }

    /// The highest piece on a cell, other than `except`.
    fn top(&self, (column, row): Cell, except: Option<Piece>) -> Option<Piece> {
        let is_there = |placed: &Placed| {
            let right = self.origin.0 + placed.hex.q - column;
            let up = self.origin.1 - placed.hex.r - row;
            right % GRID == 0 && up % GRID == 0 && Some(placed.piece) != except
        };
        let stack = self.replay.board().layout().into_iter().filter(is_there);
        stack.max_by_key(|placed| placed.level).map(|top| top.piece)
    }

    fn ours(&self, piece: Piece) -> Piece {
        if !self.swapped {
            return piece;
        }
        let (color, name) = (letter(piece.color().other()), piece.to_string());
        parse_piece(&format!("{color}{}", &name[1..])).unwrap_or(piece)
    }
}

fn letter(color: Color) -> char {
    ['w', 'b'][color.index()]
}

/// Boardspace numbers even the bugs of which there is one, as in `wL1`.
fn parse_piece(name: &str) -> Option<Piece> {
    (name.parse().ok()).or_else(|| name.strip_suffix('1')?.parse().ok())
}

fn parse_cell(words: &[&str]) -> Option<Cell> {
    let [column, row, ..] = words else {
        return None;
    };
    let column: char = column.parse().ok()?;
    Some((column as i32 - 'a' as i32, row.parse::<i16>().ok()?.into()))
}
