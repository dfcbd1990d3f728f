//! The rules written the slow and obvious way, to hold the fast generator against.

use std::collections::{BTreeMap, BTreeSet};

use hivetune_core::hive::{Board, Bug, Color, GameType, Hex, Piece};

#[derive(Clone)]
pub struct Plain {
    pub game_type: GameType,
    /// Each stack from the ground up.
    pub stacks: BTreeMap<Hex, Vec<Piece>>,
    pub frozen: Option<Piece>,
}

impl Plain {
    pub fn of(board: &Board) -> Plain {
        let mut layout = board.layout();
        layout.sort_by_key(|placed| placed.level);
        let mut stacks = BTreeMap::<Hex, Vec<Piece>>::new();
        for placed in layout {
            stacks.entry(placed.hex).or_default().push(placed.piece);
        }
        Plain {
            game_type: board.game_type(),
            stacks,
            frozen: board.last_moved(),
        }
    }

    pub fn find(&self, piece: Piece) -> Option<(Hex, usize)> {
        self.stacks
            .iter()
            .find_map(|(&hex, stack)| Some((hex, stack.iter().position(|&p| p == piece)?)))
    }

    pub fn height(&self, hex: Hex) -> usize {
        self.stacks.get(&hex).map_or(0, Vec::len)
    }

    pub fn top(&self, hex: Hex) -> Option<Piece> {
        self.stacks.get(&hex)?.last().copied()
    }

    pub fn queen(&self, color: Color) -> Option<Hex> {
        let queen = self
            .game_type
            .pieces()
            .find(|p| p.color() == color && p.bug() == Bug::QueenBee)?;
        Some(self.find(queen)?.0)
    }

    /// The hive without the top piece at `hex`, if that piece may be lifted.
    pub fn lifted(&self, hex: Hex) -> Option<Plain> {
        let mut rest = self.clone();
        if rest.stacks.get_mut(&hex)?.pop() == self.frozen {
            return None;
        }
        rest.stacks.retain(|_, stack| !stack.is_empty());
        let joined = closure(*rest.stacks.keys().next()?, |hex| {
            hex.neighbors()
                .into_iter()
                .filter(|&next| rest.height(next) > 0)
                .collect()
        });
        (joined.len() == rest.stacks.len()).then_some(rest)
    }

    /// Where a lifted piece above `from` can step, keeping in touch and passing no gate.
    pub fn steps(&self, from: Hex) -> Vec<Hex> {
        let around = from.neighbors();
        let passable = |&dir: &usize| {
            let sides = [
                self.height(around[(dir + 1) % 6]),
                self.height(around[(dir + 5) % 6]),
            ];
            let level = self.height(from).max(self.height(around[dir]));
            sides[0].min(sides[1]) <= level && level + sides[0] + sides[1] > 0
        };
        (0..6).filter(passable).map(|dir| around[dir]).collect()
    }

    pub fn steps_to_ground(&self, from: Hex) -> Vec<Hex> {
        self.steps(from)
            .into_iter()
            .filter(|&to| self.height(to) == 0)
            .collect()
    }

    fn steps_on_top(&self, from: Hex) -> Vec<Hex> {
        self.steps(from)
            .into_iter()
            .filter(|&to| self.height(to) > 0)
            .collect()
    }

    fn touching(&self, hex: Hex) -> impl Iterator<Item = Piece> {
        hex.neighbors()
            .into_iter()
            .filter_map(|next| self.top(next))
    }

    fn destinations(&self, bug: Bug, from: Hex) -> Vec<Hex> {
        match bug {
            Bug::QueenBee | Bug::Pillbug => self.steps_to_ground(from),
            Bug::Beetle => self.steps(from),
            Bug::SoldierAnt => closure(from, |hex| self.steps_to_ground(hex))
                .into_iter()
                .collect(),
            Bug::Spider => {
                let mut paths = vec![vec![from]];
                for step in 0..3 {
                    let extend = |path: Vec<Hex>| {
                        let onward = self
                            .steps_to_ground(path[step])
                            .into_iter()
                            .filter(|to| !path.contains(to));
                        onward
                            .map(|to| [&path[..], &[to]].concat())
                            .collect::<Vec<_>>()
                    };
                    paths = paths.into_iter().flat_map(extend).collect();
                }
                paths.iter().map(|path| path[3]).collect()
            }
            Bug::Grasshopper => (0..6)
                .filter(|&dir| self.height(from.neighbors()[dir]) > 0)
                .filter_map(|dir| {
                    let line = std::iter::successors(Some(from), |hex| Some(hex.neighbors()[dir]));
                    line.skip(1).find(|&hex| self.height(hex) == 0)
                })
                .collect(),
            Bug::Ladybug => (self.steps_on_top(from).into_iter())
                .flat_map(|hex| self.steps_on_top(hex))
                .flat_map(|hex| self.steps_to_ground(hex))
                .collect(),
            Bug::Mosquito if self.height(from) > 0 => self.steps(from),
            Bug::Mosquito => (self
                .touching(from)
                .filter(|piece| piece.bug() != Bug::Mosquito))
            .flat_map(|piece| self.destinations(piece.bug(), from))
            .collect(),
        }
    }

    fn placements(&self, ply: u32, color: Color) -> Vec<(Piece, Hex)> {
        let beside_hive = self.stacks.keys().flat_map(|hex| hex.neighbors());
        let mut spots: Vec<_> = beside_hive.filter(|&hex| self.height(hex) == 0).collect();
        match ply {
            0 => spots = vec![Hex { q: 0, r: 0 }],
            1 => {}
            _ => spots.retain(|&hex| self.touching(hex).all(|piece| piece.color() == color)),
        }
        let allowed = |&bug: &Bug| match ply / 2 {
            0 => bug != Bug::QueenBee,
            3 => bug == Bug::QueenBee || self.queen(color).is_some(),
            _ => true,
        };
        let next = |bug| {
            self.game_type
                .pieces()
                .find(|&p| p.color() == color && p.bug() == bug && self.find(p).is_none())
        };
        let pieces = self.game_type.bugs().filter(allowed).filter_map(next);
        pieces
            .flat_map(|piece| spots.iter().map(move |&hex| (piece, hex)))
            .collect()
    }

    pub fn can_throw(&self, thrower: Piece, hex: Hex) -> bool {
        let able = match thrower.bug() {
            Bug::Mosquito => self.touching(hex).any(|piece| piece.bug() == Bug::Pillbug),
            bug => bug == Bug::Pillbug,
        };
        able && self.height(hex) == 1 && Some(thrower) != self.frozen
    }

    fn throws(&self, thrower: Piece, hex: Hex) -> Vec<(Piece, Hex)> {
        let mut throws = Vec::new();
        if self.can_throw(thrower, hex) {
            for from in hex
                .neighbors()
                .into_iter()
                .filter(|&from| self.height(from) == 1)
            {
                if let Some(rest) = self
                    .lifted(from)
                    .filter(|rest| rest.steps(from).contains(&hex))
                {
                    let landings = rest
                        .steps_to_ground(hex)
                        .into_iter()
                        .filter(|&to| to != from);
                    throws.extend(landings.map(|to| (self.top(from).unwrap(), to)));
                }
            }
        }
        throws
    }

    /// The moves of the player whose turn `ply` is.
    pub fn moves(&self, ply: u32) -> BTreeSet<(Piece, Hex)> {
        let color = Color::ALL[ply as usize % 2];
        let mut moves = BTreeSet::from_iter(self.placements(ply, color));
        for &from in self.stacks.keys().filter(|_| self.queen(color).is_some()) {
            let piece = self.top(from).unwrap();
            if piece.color() == color {
                moves.extend(self.throws(piece, from));
                let destinations = self
                    .lifted(from)
                    .map(|rest| rest.destinations(piece.bug(), from));
                moves.extend(
                    destinations
                        .into_iter()
                        .flatten()
                        .filter(|&to| to != from)
                        .map(|to| (piece, to)),
                );
            }
        }
        moves
    }

    pub fn is_noisy(&self, mover: Color, piece: Piece, to: Hex) -> bool {
        let beside = |(hex, level): (Hex, usize)| {
            level == 0
                && self
                    .queen(mover.other())
                    .is_some_and(|queen| queen.distance(hex) == 1)
        };
        beside((to, self.height(to))) && !self.find(piece).is_some_and(beside)
    }

    /// The metrics of `piece`, given the moves of its player.
    pub fn metrics(&self, piece: Piece, moves: &BTreeSet<(Piece, Hex)>) -> [u8; 7] {
        let own: Vec<_> = moves.iter().filter(|(moved, _)| *moved == piece).collect();
        let noisy = own
            .iter()
            .filter(|(_, to)| self.is_noisy(piece.color(), piece, *to))
            .count();
        let place = self.find(piece);
        let beside: Vec<_> = place
            .into_iter()
            .flat_map(|(hex, level)| {
                hex.neighbors()
                    .into_iter()
                    .filter_map(move |next| self.stacks.get(&next)?.get(level))
            })
            .collect();
        let friends = beside
            .iter()
            .filter(|other| other.color() == piece.color())
            .count();
        let covered = place.is_some_and(|(hex, level)| level + 1 < self.height(hex));
        let (in_play, pinned) = (place.is_some().into(), own.is_empty().into());
        [
            in_play,
            pinned,
            covered.into(),
            noisy,
            own.len() - noisy,
            friends,
            beside.len() - friends,
        ]
        .map(|n| n as u8)
    }
}

fn closure(start: Hex, next: impl Fn(Hex) -> Vec<Hex>) -> BTreeSet<Hex> {
    let (mut found, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(hex) = pending.pop() {
        pending.extend(next(hex).into_iter().filter(|&hex| found.insert(hex)));
    }
    found
}

/// The piece and the destination of each legal move, in the coordinates of [`Plain::of`].
pub fn destinations(board: &Board) -> Vec<(Piece, Hex)> {
    let plain = Plain::of(board);
    let locate = |text: &str| {
        let (piece, reference) = text.split_once(' ').unwrap_or((text, ""));
        let name = reference.trim_matches(['-', '/', '\\']);
        let Ok(other) = name.parse() else {
            return (piece.parse().unwrap(), Hex { q: 0, r: 0 });
        };
        let hex = plain.find(other).unwrap().0;
        let dir = ["x-", "x\\", "/x", "-x", "\\x", "x/"]
            .iter()
            .position(|&form| form == reference.replace(name, "x"));
        (
            piece.parse().unwrap(),
            dir.map_or(hex, |dir| hex.neighbors()[dir]),
        )
    };
    let moves = board
        .legal_moves()
        .into_iter()
        .filter(|mv| mv.piece().is_some());
    moves.map(|mv| locate(&board.move_string(mv))).collect()
}

/// Checks the moves and the metrics of an unfinished game against the plain rules.
pub fn assert_agrees(board: &Board) {
    let plain = Plain::of(board);
    let mut found = destinations(board);
    found.sort();
    let moves = [plain.moves(board.ply()), plain.moves(board.ply() + 1)];
    assert_eq!(
        found,
        moves[0].iter().copied().collect::<Vec<_>>(),
        "{board}"
    );
    let metrics = board.metrics();
    for piece in board.game_type().pieces().filter(|_| board.ply() > 0) {
        let expected = plain.metrics(piece, &moves[usize::from(piece.color() != board.turn())]);
        assert_eq!(metrics.of(piece), expected, "{piece} in {board}");
    }
}
