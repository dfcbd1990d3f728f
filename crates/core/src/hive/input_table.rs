//! The layout of a network's inputs.
//!
//! Network files hold weights in this order, so a released input never moves or changes
//! its meaning. `docs/networks.md` defines each.

use super::Bug;

/// A fact about one player, which holds in a position or does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input(u16);

/// A family of inputs: one for each combination of three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputGroup {
    OwnQueen,
    EnemyQueen,
    Ring,
    Touching,
    Holding,
    Reserve,
    Spots,
    Freedom,
    Guards,
    Threats,
    Rescue,
    Gap,
    OwnPillbug,
    EnemyPillbug,
    Defence,
    Attack,
    Shelter,
    MovedLast,
}

struct Row {
    group: InputGroup,
    name: &'static str,
    /// How many values each of the three numbers has.
    sizes: [usize; 3],
    meaning: &'static str,
}

const ROWS: [Row; 18] = [
    Row {
        group: InputGroup::OwnQueen,
        name: "OwnQueen",
        sizes: [8, 6, 10],
        meaning: "how free a piece is, and where it stands to its own queen",
    },
    Row {
        group: InputGroup::EnemyQueen,
        name: "EnemyQueen",
        sizes: [8, 6, 10],
        meaning: "how free a piece is, and where it stands to the enemy queen",
    },
    Row {
        group: InputGroup::Ring,
        name: "Ring",
        sizes: [8, 2, 92],
        meaning: "the pattern of friends, enemies and gaps around a piece",
    },
    Row {
        group: InputGroup::Touching,
        name: "Touching",
        sizes: [8, 2, 8],
        meaning: "the bugs that a mosquito or a pillbug touches",
    },
    Row {
        group: InputGroup::Holding,
        name: "Holding",
        sizes: [8, 3, 8],
        meaning: "the bug that a piece pins or sits on",
    },
    Row {
        group: InputGroup::Reserve,
        name: "Reserve",
        sizes: [8, 4, 4],
        meaning: "a bug's pieces in hand, and its moves to the enemy queen",
    },
    Row {
        group: InputGroup::Spots,
        name: "Spots",
        sizes: [1, 5, 6],
        meaning: "the pieces in hand, and the cells to place them on",
    },
    Row {
        group: InputGroup::Freedom,
        name: "Freedom",
        sizes: [1, 8, 8],
        meaning: "the pieces that can move, and the player's moves",
    },
    Row {
        group: InputGroup::Guards,
        name: "Guards",
        sizes: [7, 4, 2],
        meaning: "the queen's neighbours, those that can leave, and whether she can be thrown",
    },
    Row {
        group: InputGroup::Threats,
        name: "Threats",
        sizes: [7, 5, 4],
        meaning: "the queen's neighbours, her attackers and her open cells",
    },
    Row {
        group: InputGroup::Rescue,
        name: "Rescue",
        sizes: [7, 2, 2],
        meaning: "whether a pillbug is in hand, and a piece can be placed beside the queen",
    },
    Row {
        group: InputGroup::Gap,
        name: "Gap",
        sizes: [1, 1, 92],
        meaning: "the pattern around each empty cell beside the queen",
    },
    Row {
        group: InputGroup::OwnPillbug,
        name: "OwnPillbug",
        sizes: [8, 6, 3],
        meaning: "how free a piece is, and where it stands near its own pillbug",
    },
    Row {
        group: InputGroup::EnemyPillbug,
        name: "EnemyPillbug",
        sizes: [8, 6, 3],
        meaning: "how free a piece is, and where it stands near the enemy pillbug",
    },
    Row {
        group: InputGroup::Defence,
        name: "Defence",
        sizes: [8, 6, 7],
        meaning: "how free a piece at its own queen is, and how many neighbours she has",
    },
    Row {
        group: InputGroup::Attack,
        name: "Attack",
        sizes: [8, 12, 7],
        meaning: "how free a piece near the enemy queen is, and how many neighbours she has",
    },
    Row {
        group: InputGroup::Shelter,
        name: "Shelter",
        sizes: [1, 2, 92],
        meaning: "the pattern around the queen, and whether her pillbug is part of it",
    },
    Row {
        group: InputGroup::MovedLast,
        name: "MovedLast",
        sizes: [8, 3, 3],
        meaning: "the piece that moved last, and how near it is to each queen",
    },
];

/// The index of each group's first input, and then the number of all.
const FIRSTS: [usize; ROWS.len() + 1] = {
    let mut firsts = [0; ROWS.len() + 1];
    let mut place = 0;
    while place < ROWS.len() {
        assert!(ROWS[place].group as usize == place);
        let [a, b, c] = ROWS[place].sizes;
        firsts[place + 1] = firsts[place] + a * b * c;
        place += 1;
    }
    firsts
};

pub const INPUTS: usize = FIRSTS[ROWS.len()];
/// The inputs that a network of the first version has.
pub const FIRST_INPUTS: usize = FIRSTS[InputGroup::OwnPillbug as usize];

impl InputGroup {
    #[inline(always)]
    pub(super) const fn input(self, [a, b, c]: [usize; 3]) -> Input {
        let sizes = ROWS[self as usize].sizes;
        debug_assert!(a < sizes[0] && b < sizes[1] && c < sizes[2]);
        Input((FIRSTS[self as usize] + (a * sizes[1] + b) * sizes[2] + c) as u16)
    }

    /// How many inputs it has for each value of the first number, and how many values that has.
    pub(super) const fn shape(self) -> (usize, usize) {
        let [a, b, c] = ROWS[self as usize].sizes;
        (b * c, a)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn meaning(self) -> &'static str {
        ROWS[self as usize].meaning
    }
}

impl Input {
    /// The input so many places further on.
    #[inline(always)]
    pub(super) const fn plus(self, places: u8) -> Input {
        Input(self.0 + places as u16)
    }

    /// A number below [`INPUTS`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its group, and the bug that it describes, if it describes one.
    pub fn kind(self) -> (InputGroup, Option<Bug>) {
        let place = FIRSTS.partition_point(|&first| first <= self.index()) - 1;
        let Row { group, sizes, .. } = ROWS[place];
        let first_number = (self.index() - FIRSTS[place]) / (sizes[1] * sizes[2]);
        let is_of_a_bug = sizes[0] == Bug::ALL.len();
        (group, is_of_a_bug.then(|| Bug::ALL[first_number]))
    }
}
