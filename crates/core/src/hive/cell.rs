//! Cells of the grid, which wraps around so that a hive can drift without bound.
//!
//! Cell `32 * r + q` is at axial coordinates (q, r), modulo 1,024. The longest
//! hive is 28 cells, so neither it nor the cells beside it meet around the back.

use super::dirs::{Dir, Dirs};

pub const CELLS: usize = 1024;

/// A cell. Stored moves hold its number, so the layout never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u16);

const STEP: [u16; 6] = [1, 32, 31, 1024 - 1, 1024 - 32, 1024 - 31];

/// Builds a table by calling a `const` expression for each index.
macro_rules! table {
    ($empty:expr; $len:expr, |$index:ident| $entry:expr) => {{
        let mut table = [$empty; $len];
        let mut $index = 0;
        while $index < $len {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}
pub(super) use table;

static TOWARDS: [Dirs; CELLS] = {
    let mut towards = [Dirs::NONE; CELLS];
    let mut dir = 0;
    while dir < 6 {
        towards[STEP[dir] as usize] = Dirs::one(Dir::ALL[dir]);
        dir += 1;
    }
    towards
};

/// For each offset, the straight lines that pass beside the cell there.
static LINES_BESIDE: [Dirs; CELLS] = {
    let mut lines = [Dirs::NONE; CELLS];
    let mut case = 0;
    while case < 6 * 6 * 28 {
        let (line, side, distance) = (case % 6, case / 6 % 6, case / 36 + 1);
        let offset = (STEP[line] as usize * distance + STEP[side] as usize) % CELLS;
        lines[offset] = lines[offset].with(Dir::ALL[line]);
        case += 1;
    }
    lines
};

impl Cell {
    /// Where the first piece of a game goes.
    pub const ORIGIN: Cell = Cell(32 * 16 + 16);

    #[inline]
    pub const fn from_index(index: usize) -> Cell {
        Cell((index % CELLS) as u16)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % CELLS
    }

    #[inline]
    pub const fn step(self, dir: Dir) -> Cell {
        Cell::from_index(self.0 as usize + STEP[dir.index()] as usize)
    }

    /// One step in the first of `dirs`, and the way back.
    #[inline]
    pub fn step_first(self, dirs: Dirs) -> (Cell, Dirs) {
        static FIRST: [(u16, Dirs); 64] = table![(0, Dirs::NONE); 64, |bits| {
            let dir = Dir::ALL[bits.trailing_zeros() as usize % 6];
            (STEP[dir.index()], Dirs::one(dir.opposite()))
        }];
        let (step, back) = FIRST[dirs.index()];
        (Cell::from_index(self.0 as usize + step as usize), back)
    }

    /// What to add to this cell's index to reach `other`.
    #[inline]
    pub const fn offset_to(self, other: Cell) -> usize {
        other.0.wrapping_sub(self.0) as usize % CELLS
    }

    /// The direction of `other`, or none unless it is a neighbour.
    #[inline]
    pub fn towards(self, other: Cell) -> Dirs {
        TOWARDS[self.offset_to(other)]
    }

    /// At least the directions in which a straight line reaches a neighbour of `other`.
    #[inline]
    pub fn lines_beside(self, other: Cell) -> Dirs {
        LINES_BESIDE[self.offset_to(other)]
    }
}

/// Any set of cells.
#[derive(Default)]
pub struct Cells {
    words: [u64; CELLS / 64],
    len: u32,
}

impl Cells {
    /// Adds `cell`, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, cell: Cell) -> bool {
        let new = !self.has(cell);
        self.words[cell.index() / 64] |= 1 << (cell.index() % 64);
        self.len += u32::from(new);
        new
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.len -= u32::from(self.has(cell));
        self.words[cell.index() / 64] &= !(1 << (cell.index() % 64));
    }

    #[inline]
    pub fn has(&self, cell: Cell) -> bool {
        self.words[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub fn each(&self, mut visit: impl FnMut(Cell)) {
        for (place, mut word) in self.words.into_iter().enumerate() {
            while word != 0 {
                visit(Cell::from_index(
                    64 * place + word.trailing_zeros() as usize,
                ));
                word &= word - 1;
            }
        }
    }
}
