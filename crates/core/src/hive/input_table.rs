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
}

struct Row {
    group: InputGroup,
    name: &'static str,
    /// How many values each of the three numbers has.
    sizes: [usize; 3],
    meaning: &'static str,
}

/// In the groups before this one, an input's first number is a bug.
const FIRST_OF_A_PLAYER: InputGroup = InputGroup::Spots;

const ROWS: [Row; 12] = [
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

impl InputGroup {
    #[inline(always)]
    pub(super) const fn input(self, [a, b, c]: [usize; 3]) -> Input {
        let sizes = ROWS[self as usize].sizes;
        debug_assert!(a < sizes[0] && b < sizes[1] && c < sizes[2]);
        Input((FIRSTS[self as usize] + (a * sizes[1] + b) * sizes[2] + c) as u16)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn meaning(self) -> &'static str {
        ROWS[self as usize].meaning
    }
}

impl Input {
    pub(super) const FIRST: Input = Input(0);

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
        (
            group,
            (group < FIRST_OF_A_PLAYER).then(|| Bug::ALL[first_number]),
        )
    }
}
