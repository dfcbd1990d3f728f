//! A game's moves in about nine bits each. This is a stored format.
//!
//! A move is its piece, and then the rank of its cell among those beside the hive, in the order
//! of their numbers. That needs only where each piece stands, and none of the rules.

use super::bits::{BitReader, BitWriter};
use crate::hive::{Bug, Move};

/// [`Move::to_bits`] is a piece's number times this, plus a cell's.
const CELLS: usize = 1024;
/// What the numbers of a cell's neighbours exceed its own by, modulo [`CELLS`].
const STEPS: [usize; 6] = [1, 31, 32, CELLS - 1, CELLS - 31, CELLS - 32];
/// Where the first piece of a game goes.
const ORIGIN: usize = 32 * 16 + 16;
/// Black's pieces are numbered from here on, and White's from 0.
const FIRST_BLACK: usize = 16;
const PIECES_OF_A_PLAYER: u32 = 14;

/// A move begins with the number of one of the mover's own pieces, or with one of the next two.
const PIECE_BITS: u32 = 4;
/// One of the other player's pieces follows.
const THROWN: u32 = 14;
/// One of the [`RARE_KINDS`] follows.
const RARE: u32 = 15;

const END: u32 = 0;
const PASS: u32 = 1;
/// A move to a cell that has no rank, which follows in full.
const IN_FULL: u32 = 2;
const RARE_KINDS: u32 = 3;

pub fn write(moves: &[Move], bits: &mut BitWriter) {
    let mut hive = Hive::new();
    for (ply, &played) in moves.iter().enumerate() {
        if played == Move::PASS {
            write_rare(PASS, bits);
            continue;
        }
        let (piece, cell) = split(played);
        hive.lift(piece);
        let targets = hive.targets(piece);
        if let Some(rank) = targets.rank(cell) {
            let number = (piece % FIRST_BLACK) as u32;
            if piece / FIRST_BLACK == ply % 2 {
                bits.put(number, PIECE_BITS);
            } else {
                bits.put(THROWN, PIECE_BITS);
                bits.put_below(number, PIECES_OF_A_PLAYER);
            }
            bits.put_below(rank, targets.count());
        } else {
            write_rare(IN_FULL, bits);
            bits.put(played.to_bits().into(), u16::BITS);
        }
        hive.put(piece, cell);
    }
    write_rare(END, bits);
}

fn write_rare(kind: u32, bits: &mut BitWriter) {
    bits.put(RARE, PIECE_BITS);
    bits.put_below(kind, RARE_KINDS);
}

pub fn read(bits: &mut BitReader) -> Option<Vec<Move>> {
    let (mut hive, mut moves) = (Hive::new(), Vec::new());
    loop {
        let mover = moves.len() % 2;
        let played = match bits.take(PIECE_BITS)? {
            RARE => match bits.take_below(RARE_KINDS)? {
                END => break,
                PASS => Move::PASS,
                _ => read_in_full(&mut hive, bits)?,
            },
            THROWN => {
                let number = bits.take_below(PIECES_OF_A_PLAYER)? as usize;
                read_cell(&mut hive, (1 - mover) * FIRST_BLACK + number, bits)?
            }
            number => read_cell(&mut hive, mover * FIRST_BLACK + number as usize, bits)?,
        };
        moves.push(played);
    }
    // A fit holds half a million of these.
    moves.shrink_to_fit();
    Some(moves)
}

fn read_cell(hive: &mut Hive, piece: usize, bits: &mut BitReader) -> Option<Move> {
    hive.lift(piece);
    let targets = hive.targets(piece);
    let cell = targets.nth(bits.take_below(targets.count())?)?;
    hive.put(piece, cell);
    join(piece, cell)
}

fn read_in_full(hive: &mut Hive, bits: &mut BitReader) -> Option<Move> {
    let played = Move::from_bits(bits.take(u16::BITS)? as u16);
    let played = played.filter(|&played| played != Move::PASS)?;
    let (piece, cell) = split(played);
    hive.lift(piece);
    hive.put(piece, cell);
    Some(played)
}

fn split(played: Move) -> (usize, usize) {
    let number = usize::from(played.to_bits());
    (number / CELLS, number % CELLS)
}

fn join(piece: usize, cell: usize) -> Option<Move> {
    Move::from_bits((piece * CELLS + cell) as u16)
}

/// Where the pieces stand.
struct Hive {
    cell_of: [Option<usize>; 2 * FIRST_BLACK],
    /// For each cell, the pieces on it and those next to it.
    pieces_on: [u8; CELLS],
    pieces_beside: [u8; CELLS],
    /// The cells for which those are not 0.
    occupied: Cells,
    beside: Cells,
}

impl Hive {
    /// The origin always counts as beside the hive, so that the first move has a rank.
    fn new() -> Self {
        let mut hive = Self {
            cell_of: [None; _],
            pieces_on: [0; _],
            pieces_beside: [0; _],
            occupied: Cells::default(),
            beside: Cells::default(),
        };
        hive.pieces_beside[ORIGIN] = 1;
        hive.beside.set(ORIGIN, true);
        hive
    }

    fn lift(&mut self, piece: usize) {
        if let Some(cell) = self.cell_of[piece].take() {
            self.add_pieces(cell, -1);
        }
    }

    fn put(&mut self, piece: usize, cell: usize) {
        self.cell_of[piece] = Some(cell);
        self.add_pieces(cell, 1);
    }

    fn add_pieces(&mut self, cell: usize, count: i8) {
        self.pieces_on[cell] = self.pieces_on[cell].wrapping_add_signed(count);
        self.occupied.set(cell, self.pieces_on[cell] > 0);
        for step in STEPS {
            let neighbour = (cell + step) % CELLS;
            let pieces = self.pieces_beside[neighbour].wrapping_add_signed(count);
            self.pieces_beside[neighbour] = pieces;
            self.beside.set(neighbour, pieces > 0);
        }
    }

    /// The cells that have a rank for a piece that has been lifted.
    fn targets(&self, piece: usize) -> Cells {
        let bug = join(piece, 0)
            .and_then(Move::piece)
            .map(|piece| piece.bug());
        let mut targets = self.beside;
        if !matches!(bug, Some(Bug::Beetle | Bug::Mosquito)) {
            for (word, occupied) in targets.0.iter_mut().zip(&self.occupied.0) {
                *word &= !occupied;
            }
        }
        targets
    }
}

/// A bit for each cell.
#[derive(Clone, Copy, Default)]
struct Cells([u64; CELLS / 64]);

impl Cells {
    fn set(&mut self, cell: usize, is_member: bool) {
        let word = &mut self.0[cell / 64];
        *word = *word & !(1 << (cell % 64)) | u64::from(is_member) << (cell % 64);
    }

    fn count(&self) -> u32 {
        ones(&self.0)
    }

    /// How many members come before this one.
    fn rank(&self, cell: usize) -> Option<u32> {
        let (word, bit) = (self.0[cell / 64], 1 << (cell % 64));
        (word & bit != 0).then(|| ones(&self.0[..cell / 64]) + (word & (bit - 1)).count_ones())
    }

    fn nth(&self, mut rank: u32) -> Option<usize> {
        for (place, mut word) in self.0.iter().copied().enumerate() {
            while word != 0 {
                if rank == 0 {
                    return Some(64 * place + word.trailing_zeros() as usize);
                }
                (word, rank) = (word & (word - 1), rank - 1);
            }
        }
        None
    }
}

fn ones(words: &[u64]) -> u32 {
    let in_use = words.iter().filter(|&&word| word != 0);
    in_use.map(|word| word.count_ones()).sum()
}
