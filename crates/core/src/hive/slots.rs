//! A position's inputs as a byte in each of some fixed slots.
//!
//! A slot stands for one question about one piece or player, and its byte says which of that
//! question's inputs is on. So two positions differ in few slots, and vector compares find those.

use wide::bytemuck::cast_ref;

use super::cell::table;
use super::lanes::{HALF, LANES, Lanes, each};
use super::{Bug, Color, Input, InputGroup, Piece};

/// The byte of a slot with no input on.
pub(super) const OFF: u8 = u8::MAX;

/// The rows of slots. In most, a lane stands for a piece.
pub(super) mod row {
    pub const OWN_QUEEN: usize = 0;
    pub const ENEMY_QUEEN: usize = 1;
    pub const RING: usize = 2;
    pub const HOLDING: usize = 3;
    /// Each colour has the lanes of [`super::lane`].
    pub const PLAYER: usize = 4;
    /// Each colour has a lane for each direction from its queen.
    pub const GAP: usize = 5;
    /// One row for each of [`super::SOCIABLE`], whose lanes are the pieces that it may touch.
    pub const TOUCHING: usize = 6;
    pub const OWN_PILLBUG: usize = 10;
    pub const ENEMY_PILLBUG: usize = 11;
    pub const DEFENCE: usize = 12;
    pub const ATTACK: usize = 13;
}
const ROWS: usize = 14;

/// The lanes of a player, after one for the reserve of each bug.
pub(super) mod lane {
    pub const SPOTS: usize = 8;
    pub const FREEDOM: usize = 9;
    pub const GUARDS: usize = 10;
    pub const THREATS: usize = 11;
    pub const RESCUE: usize = 12;
    pub const SHELTER: usize = 13;
    pub const MOVED_LAST: usize = 14;
}

pub(super) const SOCIABLE: [Piece; 4] = [
    Piece::first(Color::White, Bug::Mosquito),
    Piece::first(Color::White, Bug::Pillbug),
    Piece::first(Color::Black, Bug::Mosquito),
    Piece::first(Color::Black, Bug::Pillbug),
];

#[derive(Clone, Copy)]
pub struct Slot {
    /// The input of the byte 0.
    pub first: Input,
    /// How many inputs it has.
    pub len: u8,
    /// The player that they describe.
    pub color: Color,
    pub piece: Option<Piece>,
}

impl Slot {
    pub const ALL: &[Slot; ROWS * LANES] = &table![Slot::UNUSED; ROWS * LANES, |index| {
        Slot::at(index / LANES, index % LANES)
    }];

    const UNUSED: Slot = Slot {
        first: InputGroup::OwnQueen.input([0; 3]),
        len: 0,
        color: Color::White,
        piece: None,
    };

    const fn at(row: usize, lane: usize) -> Slot {
        use InputGroup::*;
        let color = Color::ALL[lane / HALF];
        let group = match (row, lane % HALF) {
            (row::PLAYER, bug @ ..lane::SPOTS) => return Slot::of_bug(Reserve, bug, color),
            (row::PLAYER, lane::SPOTS) => Spots,
            (row::PLAYER, lane::FREEDOM) => Freedom,
            (row::PLAYER, lane::GUARDS) => Guards,
            (row::PLAYER, lane::THREATS) => Threats,
            (row::PLAYER, lane::RESCUE) => Rescue,
            (row::PLAYER, lane::SHELTER) => Shelter,
            (row::PLAYER, lane::MOVED_LAST) => MovedLast,
            (row::GAP, ..6) => Gap,
            (row::PLAYER | row::GAP, _) => return Slot::UNUSED,
            _ => return Slot::of_piece(row, lane),
        };
        let (inputs, firsts) = group.shape();
        Slot {
            len: (inputs * firsts) as u8,
            ..Slot::of_bug(group, 0, color)
        }
    }

    const fn of_piece(row: usize, lane: usize) -> Slot {
        use InputGroup::*;
        let Some(piece) = Piece::from_index(lane as u8) else {
            return Slot::UNUSED;
        };
        let group = match row {
            row::OWN_QUEEN => OwnQueen,
            row::ENEMY_QUEEN => EnemyQueen,
            row::RING => Ring,
            row::HOLDING => Holding,
            row::OWN_PILLBUG => OwnPillbug,
            row::ENEMY_PILLBUG => EnemyPillbug,
            row::DEFENCE => Defence,
            row::ATTACK => Attack,
            _ => {
                let toucher = SOCIABLE[row - row::TOUCHING];
                let is_enemy = toucher.color().index() ^ piece.color().index();
                return Slot {
                    first: Touching.input([toucher.bug().index(), is_enemy, piece.bug().index()]),
                    len: 1,
                    color: toucher.color(),
                    piece: Some(toucher),
                };
            }
        };
        Slot {
            piece: Some(piece),
            ..Slot::of_bug(group, piece.bug().index(), piece.color())
        }
    }

    const fn of_bug(group: InputGroup, bug: usize, color: Color) -> Slot {
        Slot {
            first: group.input([bug, 0, 0]),
            len: group.shape().0 as u8,
            color,
            piece: None,
        }
    }

    /// The index of a byte's input. It is beyond all inputs for [`OFF`].
    #[inline(always)]
    fn index(self, byte: u8) -> usize {
        static STEPS: [u16; 256] = table![0; 256, |byte| {
            if byte == OFF as usize { u16::MAX } else { byte as u16 }
        }];
        self.first.index() + usize::from(STEPS[usize::from(byte)])
    }
}

/// The inputs that are on for both players. One that holds for two pieces is on twice.
#[derive(Clone, Copy)]
pub struct Inputs(pub(super) [Lanes; ROWS]);

impl Inputs {
    pub const NONE: Inputs = Inputs([each(OFF); ROWS]);

    /// Each slot that differs from `earlier`, with the index of the input that it had and of the
    /// one that it has. An index beyond all inputs stands for none.
    #[inline(always)]
    pub fn changes<'a>(
        &'a self,
        earlier: &'a Inputs,
    ) -> impl Iterator<Item = (Slot, usize, usize)> + 'a {
        let (now, then) = (self.bytes(), earlier.bytes());
        self.differing(earlier).map(
            #[inline(always)]
            |index| {
                let slot = Slot::ALL[index];
                (slot, slot.index(then[index]), slot.index(now[index]))
            },
        )
    }

    /// Visits each input that is on.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(Slot, Input)) {
        for index in self.differing(&Inputs::NONE) {
            let slot = Slot::ALL[index];
            visit(slot, slot.first.plus(self.bytes()[index]));
        }
    }

    /// The indexes of the slots that differ.
    #[inline(always)]
    fn differing(&self, other: &Inputs) -> impl Iterator<Item = usize> + use<> {
        let mut words = [0_u64; ROWS / 2];
        for row in 0..ROWS {
            let lanes = !self.0[row].simd_eq(other.0[row]).to_bitmask();
            words[row / 2] |= u64::from(lanes) << (row % 2 * LANES);
        }
        let (mut place, mut word) = (0, words[0]);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while word == 0 {
                    place += 1;
                    word = *words.get(place)?;
                }
                let index = 64 * place + word.trailing_zeros() as usize;
                word &= word - 1;
                Some(index)
            },
        )
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8; ROWS * LANES] {
        let rows: &[[u8; LANES]; ROWS] = cast_ref(&self.0);
        rows.as_flattened().try_into().expect("the lengths agree")
    }
}
