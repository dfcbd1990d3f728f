//! What a feature file can ask about, worked out the slow and obvious way.

use std::collections::{BTreeMap, BTreeSet};

use hivetune_core::hive::{Board, Bug, Color, Hex, Piece};

use crate::plain::Plain;

/// What does not exist, such as the distance to a queen in hand, has no entry.
pub type Attributes = BTreeMap<String, usize>;

pub const STATES: [&str; 4] = ["locked", "free", "climbing", "covered"];

/// The things that one colour counts, each with the attributes of its player too.
pub struct Things {
    pub pieces: Vec<Attributes>,
    pub cells: Vec<Attributes>,
    pub pairs: Vec<Attributes>,
}

struct Position<'a> {
    board: &'a Board,
    plain: Plain,
    /// With nothing frozen.
    thawed: Plain,
    moves: BTreeSet<(Piece, Hex)>,
}

pub fn things(board: &Board) -> [Things; 2] {
    let plain = Plain::of(board);
    let of_ply = |ply: u32| {
        let moves = plain.moves(ply).into_iter();
        moves.filter(move |(piece, _)| piece.color().index() as u32 == ply % 2)
    };
    let position = Position {
        board,
        moves: of_ply(board.ply()).chain(of_ply(board.ply() + 1)).collect(),
        thawed: Plain {
            frozen: None,
            ..plain.clone()
        },
        plain: plain.clone(),
    };
    let all = board.game_type().pieces();
    let pieces = BTreeMap::from_iter(all.map(|piece| (piece, position.piece(piece))));
    Color::ALL.map(|color| position.things(color, &pieces))
}

fn prefixed(prefix: &str, attributes: &Attributes) -> Attributes {
    let renamed = |(name, &value): (&String, &usize)| (format!("{prefix}{name}"), value);
    attributes.iter().map(renamed).collect()
}

fn named<const N: usize>(values: [(&str, usize); N]) -> Attributes {
    values.map(|(name, value)| (name.to_owned(), value)).into()
}

impl Position<'_> {
    fn things(&self, color: Color, pieces: &BTreeMap<Piece, Attributes>) -> Things {
        let mut player = self.player(color, pieces);
        player.extend(prefixed("enemy_", &self.player(color.other(), pieces)));
        let with_player =
            |attributes: Attributes| player.clone().into_iter().chain(attributes).collect();
        let own = || pieces.iter().filter(|(piece, _)| piece.color() == color);
        let mut pairs = Vec::new();
        for &hex in self.plain.stacks.keys() {
            let first = self.plain.top(hex).unwrap();
            for other in self
                .tops_around(hex)
                .into_iter()
                .filter(|_| first.color() == color)
            {
                let mut pair = pieces[&first].clone();
                pair.extend(prefixed("other_", &pieces[&other]));
                pair.insert("other_is_enemy".into(), (other.color() != color).into());
                pairs.push(with_player(pair));
            }
        }
        Things {
            pieces: own()
                .map(|(_, attributes)| with_player(attributes.clone()))
                .collect(),
            cells: self
                .shore()
                .map(|hex| with_player(self.cell(hex, color)))
                .collect(),
            pairs,
        }
    }

    fn tops_around(&self, hex: Hex) -> Vec<Piece> {
        hex.neighbors()
            .into_iter()
            .filter_map(|neighbor| self.plain.top(neighbor))
            .collect::<Vec<_>>()
    }

    fn shore(&self) -> impl Iterator<Item = Hex> {
        let beside = self.plain.stacks.keys().flat_map(|hex| hex.neighbors());
        BTreeSet::from_iter(beside.filter(|&hex| self.plain.height(hex) == 0)).into_iter()
    }

    fn groups(&self, hex: Hex) -> usize {
        let filled = hex
            .neighbors()
            .map(|neighbor| self.plain.height(neighbor) > 0);
        (0..6)
            .filter(|&dir| filled[dir] && !filled[(dir + 1) % 6])
            .count()
    }

    fn distances(&self, hex: Hex, color: Color) -> Attributes {
        let mut distances = Attributes::new();
        for placed in self.board.layout() {
            let whose = if placed.piece.color() == color {
                "own"
            } else {
                "enemy"
            };
            let bug = match placed.piece.bug() {
                Bug::QueenBee => "queen",
                Bug::Pillbug => "pillbug",
                _ => continue,
            };
            let distance = placed.hex.distance(hex).min(12) as usize;
            distances.insert(format!("{whose}_{bug}_distance"), distance);
        }
        distances
    }

    fn piece(&self, piece: Piece) -> Attributes {
        let metrics = self.plain.metrics(piece, &self.moves).map(usize::from);
        let [in_play, _, covered, noisy, quiet, friends, enemies] = metrics;
        let mut attributes = named([
            ("bug", piece.bug().index()),
            ("in_play", in_play),
            ("covered", covered),
            (
                "moved_last",
                (self.board.last_moved() == Some(piece)).into(),
            ),
            ("moves", noisy + quiet),
            ("noisy_moves", noisy),
            ("quiet_moves", quiet),
            ("neighbors", friends + enemies),
            ("friendly_neighbors", friends),
            ("enemy_neighbors", enemies),
        ]);
        let in_hand = [
            "locked",
            "climbing",
            "pinning",
            "throwable",
            "neighbor_groups",
            "on_enemy",
        ];
        attributes.extend(named(in_hand.map(|name| (name, 0))));
        let Some((hex, level)) = self.plain.find(piece) else {
            return attributes;
        };
        let (plain, color) = (&self.thawed, piece.color());
        // A hive of one piece has nothing left to hold together.
        let locked = covered == 0 && self.board.ply() > 1 && plain.lifted(hex).is_none();
        let state = match () {
            () if covered == 1 => "covered",
            () if level > 0 => "climbing",
            () if locked => "locked",
            () => "free",
        };
        let stacks: Vec<_> = hex
            .neighbors()
            .into_iter()
            .filter_map(|cell| plain.stacks.get(&cell))
            .collect();
        let is_alone = plain.height(hex) == 1;
        let pinning = is_alone && matches!(stacks[..], [only] if only[0].color() != color);
        let could_throw = |at: Hex| {
            plain.top(at).is_some_and(|thrower| {
                thrower.color() == color
                    && plain.can_throw(thrower, at)
                    && self.board.last_moved() != Some(thrower)
                    && plain.steps(at).contains(&hex)
                    && !plain.steps_to_ground(at).is_empty()
            })
        };
        let throwable = is_alone
            && plain.queen(color).is_some()
            && hex.neighbors().into_iter().any(could_throw);
        let below = level.checked_sub(1).map(|level| plain.stacks[&hex][level]);
        attributes.extend(named([
            (
                "state",
                STATES.iter().position(|&known| known == state).unwrap(),
            ),
            ("locked", locked.into()),
            ("climbing", (level > 0).into()),
            ("pinning", pinning.into()),
            ("throwable", throwable.into()),
            ("neighbor_groups", self.groups(hex)),
            (
                "on_enemy",
                below.is_some_and(|piece| piece.color() != color).into(),
            ),
        ]));
        attributes.extend(below.map(|piece| ("bug_below".to_owned(), piece.bug().index())));
        attributes.extend(self.distances(hex, color));
        attributes
    }

    fn can_place(&self, hex: Hex, color: Color) -> bool {
        let is_second_piece = self.board.ply() == 1 && color == Color::Black;
        is_second_piece
            || self
                .tops_around(hex)
                .iter()
                .all(|piece| piece.color() == color)
    }

    fn cell(&self, hex: Hex, color: Color) -> Attributes {
        let around = self.tops_around(hex);
        let friends = around.iter().filter(|piece| piece.color() == color).count();
        let mut attributes = named([
            ("neighbors", around.len()),
            ("friendly_neighbors", friends),
            ("enemy_neighbors", around.len() - friends),
            ("neighbor_groups", self.groups(hex)),
            ("can_place", self.can_place(hex, color).into()),
            ("enemy_can_place", self.can_place(hex, color.other()).into()),
            ("open", (!self.plain.steps_to_ground(hex).is_empty()).into()),
        ]);
        attributes.extend(self.distances(hex, color));
        attributes
    }

    fn player(&self, color: Color, pieces: &BTreeMap<Piece, Attributes>) -> Attributes {
        let own = pieces.iter().filter(|(piece, _)| piece.color() == color);
        let own: Vec<_> = own.map(|(_, attributes)| attributes).collect();
        let (hand, in_play): (Vec<&Attributes>, Vec<_>) = own
            .iter()
            .partition(|attributes| attributes["in_play"] == 0);
        let with = |name: &str| {
            in_play
                .iter()
                .filter(|attributes| attributes[name] > 0)
                .count()
        };
        let spots = self.shore().filter(|&hex| self.can_place(hex, color));
        let mut attributes = named([
            ("to_move", (self.board.turn() == color).into()),
            (
                "in_hand",
                hand.iter()
                    .fold(0, |bugs, attributes| bugs | 1 << attributes["bug"]),
            ),
            ("pieces_in_hand", hand.len()),
            ("spots", if hand.is_empty() { 0 } else { spots.count() }),
            ("mobile_pieces", with("moves")),
            ("attackers", with("noisy_moves")),
            ("holes", self.holes()),
        ]);
        attributes.extend(prefixed("queen_", own[0]));
        attributes
    }

    /// The regions of the shore, less the one around the hive.
    fn holes(&self) -> usize {
        let (mut left, mut regions) = (BTreeSet::from_iter(self.shore()), 0);
        while let Some(first) = left.pop_first() {
            regions += 1;
            let mut open = vec![first];
            while let Some(hex) = open.pop() {
                open.extend(
                    hex.neighbors()
                        .into_iter()
                        .filter(|neighbor| left.remove(neighbor)),
                );
            }
        }
        regions - 1
    }
}
