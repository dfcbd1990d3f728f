//! Turns clicks into moves. A player may pick up and drop any number of pieces in a turn;
//! only what stands at `done` is played.

use super::super::Problem;
use super::super::notation::{split_place, without_dot};
use super::super::replay::Replay;
use super::super::state::Stated;
use super::grid::{Grid, GridPlace, parse_cell};
use crate::hive::{Color, GameType, Move, Outcome, Piece};

enum Pending {
    Drop(Dropped),
    Pass,
    /// With the reason.
    Ending(Outcome, &'static str),
    /// An offer of a draw, or its refusal, which takes a `done` but is not a move.
    Talk,
}

/// A piece that was put down. The file says where twice: as a cell, and beside another piece.
struct Dropped {
    seat: usize,
    piece: Piece,
    cell: Option<GridPlace>,
    place: String,
}

pub(super) struct Table {
    replay: Replay,
    grid: Grid,
    pending: Option<Pending>,
    picked: Option<Piece>,
    /// The seat that played the first piece.
    white_seat: Option<usize>,
    /// Whether the seats went on taking turns across an unwritten pass, so that each now
    /// moves the other's pieces.
    seats_crossed: bool,
    /// Whether the black pieces moved first, which makes them White for us.
    swapped: bool,
    stated: Stated,
}

impl Table {
    pub fn new(game_type: GameType) -> Self {
        Self {
            replay: Replay::new(game_type),
            grid: Grid::default(),
            pending: None,
            picked: None,
            white_seat: None,
            seats_crossed: false,
            swapped: false,
            stated: Stated::default(),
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
                self.picked = parse_cell(arguments).and_then(|cell| self.grid.top(cell, None));
                self.pending = None;
            }
            "pick" | "drop" | "reset" => (self.pending, self.picked) = (None, None),
            "undo" if self.pending.is_none() => {
                self.replay.undo();
                self.grid.update(self.replay.board());
            }
            "undo" => self.pending = None,
            "dropb" | "pdropb" => self.drop(seat, None, arguments).ok_or(unreadable)?,
            "move" | "pmove" | "movedone" | "pmovedone" => {
                let parts = arguments.split_first();
                let dropped = parts.and_then(|(color, rest)| self.drop(seat, Some(color), rest));
                dropped.ok_or(unreadable)?;
            }
            "pass" | "passdone" => self.pending = Some(Pending::Pass),
            "resign" if loser == Color::White => self.end(Outcome::BlackWins, "resignation"),
            "resign" => self.end(Outcome::WhiteWins, "resignation"),
            "winontime" | "loseontime" => self.stated.termination = Some("time forfeit".to_owned()),
            "acceptdraw" => self.end(Outcome::Draw, "agreement"),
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

    /// The moves, the end if a player conceded one, and White's seat.
    pub fn finish(mut self) -> Result<(Replay, Stated, usize), Problem> {
        self.commit()?;
        Ok((self.replay, self.stated, self.white_seat.unwrap_or(0)))
    }

    fn end(&mut self, outcome: Outcome, reason: &'static str) {
        self.pending = Some(Pending::Ending(outcome, reason));
    }

    fn color_of(&self, seat: usize) -> Color {
        let is_white = (seat == self.white_seat.unwrap_or(0)) != self.seats_crossed;
        if is_white { Color::White } else { Color::Black }
    }

    fn must_pass(&self, seat: usize) -> bool {
        let board = self.replay.board();
        board.turn() == self.color_of(seat) && *board.legal_moves() == [Move::PASS]
    }

    fn drop(&mut self, seat: usize, color: Option<&str>, arguments: &[&str]) -> Option<()> {
        let (name, rest) = arguments.split_first()?;
        let cell = parse_cell(rest);
        let place = match cell {
            Some(_) => rest.get(2).unwrap_or(&"."),
            None => rest.last()?,
        };
        self.white_seat.get_or_insert(seat);
        // Older files leave out the colour, and there `b1` is a beetle.
        let written = parse_piece(name).or_else(|| parse_piece(&format!("{}{name}", color?)));
        if self.ply() == 0 {
            self.swapped = written.is_some_and(|piece| piece.color() == Color::Black);
        }
        let piece = written.map(|piece| self.ours(piece)).or_else(|| {
            let own = match self.picked {
                Some(piece) => piece.color(),
                None => self.replay.board().next_mover(),
            };
            parse_piece(&format!("{}{name}", letter(own)))
        })?;
        let is_put_back = cell.is_some_and(|cell| self.grid.top(cell, None) == Some(piece));
        self.pending = (!is_put_back).then(|| {
            Pending::Drop(Dropped {
                seat,
                piece,
                cell,
                place: (*place).to_owned(),
            })
        });
        Some(())
    }

    fn commit(&mut self) -> Result<(), Problem> {
        self.picked = None;
        match self.pending.take() {
            Some(Pending::Drop(dropped)) => self.play(&dropped)?,
            Some(Pending::Pass) => self.replay.play("pass")?,
            Some(Pending::Ending(outcome, reason)) => {
                self.stated.result = Some(outcome);
                self.stated.termination = Some(reason.to_owned());
            }
            Some(Pending::Talk) | None => {}
        }
        Ok(())
    }

    fn play(&mut self, dropped: &Dropped) -> Result<(), Problem> {
        let Some((text, cell)) = self.spell(dropped) else {
            let text = format!("{} {}", dropped.piece, dropped.place);
            return Err(self
                .replay
                .problem(&text, "the cell does not touch the hive"));
        };
        let before = self.ply();
        self.replay.play(&text)?;
        let board = self.replay.board();
        self.grid.update(board);
        if let Some(cell) = cell {
            self.grid.align(dropped.piece, cell);
        }
        let implied_a_pass = board.ply() > before + 1;
        if implied_a_pass && self.color_of(dropped.seat) == board.turn() {
            self.seats_crossed = !self.seats_crossed;
        }
        Ok(())
    }

    /// The move, and the file's cell if the move goes there.
    ///
    /// Boardspace itself reads only the cell. The reference gives the spelling where the two
    /// agree, and the move where the cell gives no legal one.
    fn spell(&self, dropped: &Dropped) -> Option<(String, Option<GridPlace>)> {
        let (piece, cell) = (dropped.piece, dropped.cell);
        if self.ply() == 0 {
            return Some((piece.to_string(), cell));
        }
        let by_cell = cell.and_then(|cell| self.grid.spell(piece, cell));
        let (by_cell, by_reference) = match (by_cell, self.by_reference(dropped)) {
            (Some(by_cell), Some(by_reference)) => (by_cell, by_reference),
            (Some(by_cell), None) => return Some((by_cell, cell)),
            (None, by_reference) => return Some((by_reference?, None)),
        };
        let board = self.replay.board();
        let to_cell = board.parse_recorded_move(&by_cell).ok()?;
        Some(if board.parse_recorded_move(&by_reference) == Ok(to_cell) {
            (by_reference, cell)
        } else if board.clone().play_recorded(to_cell).is_ok() {
            (by_cell, cell)
        } else {
            (by_reference, None)
        })
    }

    /// The move by the file's reference, if that is another piece in play.
    fn by_reference(&self, dropped: &Dropped) -> Option<String> {
        let (before, name, after) = split_place(without_dot(&dropped.place));
        let (piece, reference) = (dropped.piece, self.ours(parse_piece(name)?));
        let is_usable = reference != piece && self.replay.board().in_play(reference);
        is_usable.then(|| format!("{piece} {before}{reference}{after}"))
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
    name.parse()
        .ok()
        .or_else(|| name.strip_suffix('1')?.parse().ok())
}
