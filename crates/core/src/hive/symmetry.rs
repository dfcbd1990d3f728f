//! The twelve ways to turn and mirror a hive.

use super::dirs::Dir;
use super::spelling::Parts;
use super::{Board, Spelling};

/// One of the twelve: from 6 on, north and south are swapped first. Then the hive is turned
/// clockwise by as many sixths as the number has beyond a multiple of 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

const TURNS: usize = Dir::ALL.len();

impl Symmetry {
    pub const COUNT: usize = 2 * TURNS;

    pub fn new(number: usize) -> Option<Symmetry> {
        (number < Symmetry::COUNT).then_some(Symmetry(number as u8))
    }

    fn apply(self, dir: Dir) -> Dir {
        let number = usize::from(self.0);
        if number < TURNS {
            dir.turned(number)
        } else {
            Dir::East.turned(TURNS - dir.index() + number)
        }
    }
}

impl Board {
    /// The same game, turned or mirrored about its first piece.
    pub fn transformed(&self, symmetry: Symmetry) -> Board {
        let mut original = Board::new(self.game_type());
        let mut image = original.clone();
        for mv in self.moves() {
            let spelling = original.spell(mv).parts().map_or(Spelling::PASS, |parts| {
                let side = parts.side.map(|dir| symmetry.apply(dir));
                Spelling::new(Parts { side, ..parts })
            });
            let mirrored = image.resolve(spelling);
            image.play_unchecked(mirrored.expect("the image of a move has its reference in play"));
            original.play_unchecked(mv);
        }
        image
    }
}
