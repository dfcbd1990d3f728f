//! The `rich` features, counted the slow and obvious way.

use std::collections::BTreeSet;

use hivetune_core::hive::{Board, Bug, Color, Hex, Piece, Placed};

use crate::plain::Plain;

pub struct Rich<'a> {
    board: &'a Board,
    /// With nothing frozen.
    thawed: Plain,
    moves: BTreeSet<(Piece, Hex)>,
    layout: Vec<Placed>,
}

impl<'a> Rich<'a> {
    pub fn of(board: &'a Board) -> Self {
        let plain = Plain::of(board);
        let of_ply = |ply: u32| {
            plain
                .moves(ply)
                .into_iter()
                .filter(move |(piece, _)| piece.color().index() as u32 == ply % 2)
        };
        let moves = of_ply(board.ply()).chain(of_ply(board.ply() + 1)).collect();
        Rich {
            board,
            moves,
            thawed: Plain {
                frozen: None,
                ..plain
            },
            layout: board.layout(),
        }
    }

    fn destinations(&self, piece: Piece) -> impl Iterator<Item = Hex> {
        self.moves
            .iter()
            .filter(move |mv| mv.0 == piece)
            .map(|mv| mv.1)
    }

    fn is_mobile(&self, placed: &Placed) -> bool {
        self.destinations(placed.piece).next().is_some()
    }

    fn is_on_top(&self, placed: &Placed) -> bool {
        self.thawed.top(placed.hex) == Some(placed.piece)
    }

    fn is_locked(&self, placed: &Placed) -> bool {
        self.is_on_top(placed) && self.thawed.lifted(placed.hex).is_none()
    }

    fn can_attack(&self, placed: &Placed) -> bool {
        self.destinations(placed.piece)
            .any(|to| self.thawed.is_noisy(placed.piece.color(), placed.piece, to))
    }

    fn is_beside_queen(&self, placed: &Placed, color: Color) -> bool {
        self.is_on_top(placed)
            && self
                .thawed
                .queen(color)
                .is_some_and(|queen| queen.distance(placed.hex) == 1)
    }

    fn pieces(&self, color: Color) -> impl Iterator<Item = &Placed> {
        self.layout
            .iter()
            .filter(move |measured| measured.piece.color() == color)
    }

    pub fn count(&self, color: Color, bug: Option<Bug>, metric: &str) -> usize {
        match bug {
            Some(bug) => self
                .pieces(color)
                .filter(|measured| measured.piece.bug() == bug)
                .map(|measured| self.of_piece(measured, metric))
                .sum(),
            None => self.of_player(color, metric),
        }
    }

    fn of_piece(&self, placed: &Placed, metric: &str) -> usize {
        let (plain, color) = (&self.thawed, placed.piece.color());
        let around: Vec<_> = self
            .layout
            .iter()
            .filter(|other| other.level == 0 && other.hex.distance(placed.hex) == 1)
            .collect();
        let beside = |side| {
            self.pieces(side)
                .filter(move |other| self.is_beside_queen(other, color))
        };
        let free_guards = || {
            beside(color)
                .filter(|guard| guard.level == 0 && self.is_mobile(guard))
                .count()
        };
        match metric {
            "BesideOwnQueenWeight" => self.is_beside_queen(placed, color).into(),
            "BesideEnemyQueenWeight" => self.is_beside_queen(placed, color.other()).into(),
            "IsLockedWeight" => self.is_locked(placed).into(),
            "MovedLastWeight" => (self.board.last_moved() == Some(placed.piece)).into(),
            "CanAttackWeight" => self.can_attack(placed).into(),
            "IsPinningWeight" => (plain.height(placed.hex) == 1
                && matches!(around[..], [one] if one.piece.color() != color))
            .into(),
            "IsClimbingWeight" => (placed.level > 0).into(),
            "ClosenessWeight" => plain.queen(color.other()).map_or(0, |queen| {
                5_u32.saturating_sub(queen.distance(placed.hex)) as usize
            }),
            "ThreeNeighborsWeight" => (around.len() == 3).into(),
            "FourNeighborsWeight" => (around.len() == 4).into(),
            "FiveNeighborsWeight" => (around.len() == 5).into(),
            "FreeGuardWeight" => free_guards(),
            "FreeBesiegerWeight" => beside(color.other())
                .filter(|enemy| !self.is_locked(enemy))
                .count(),
            "OpenCellWeight" => (placed.hex.neighbors().into_iter())
                .filter(|&hex| plain.height(hex) == 0 && !plain.steps_to_ground(hex).is_empty())
                .count(),
            "UnderEnemyWeight" => (plain.top(placed.hex).unwrap().color() != color).into(),
            "IsRescuableWeight" => beside(color)
                .any(|thrower| self.could_throw(thrower, placed))
                .into(),
            "StuckNeighborWeight" => around.len() * usize::from(!self.is_mobile(placed)),
            "SiegeWeight" => {
                let attackers = self
                    .pieces(color.other())
                    .filter(|enemy| self.can_attack(enemy))
                    .count();
                (around.len() - free_guards() + attackers).min(6).pow(2)
            }
            _ => panic!("{metric} has no plain definition"),
        }
    }

    fn could_throw(&self, thrower: &Placed, queen: &Placed) -> bool {
        let plain = &self.thawed;
        plain.can_throw(thrower.piece, thrower.hex)
            && self.board.last_moved() != Some(thrower.piece)
            && self.is_on_top(queen)
            && plain.steps(thrower.hex).contains(&queen.hex)
            && !plain.steps_to_ground(thrower.hex).is_empty()
    }

    fn of_player(&self, color: Color, metric: &str) -> usize {
        let hand: Vec<_> = self
            .board
            .game_type()
            .pieces()
            .filter(|&p| p.color() == color && !self.board.in_play(p))
            .collect();
        let spots = hand
            .iter()
            .map(|&piece| self.destinations(piece).count())
            .max()
            .unwrap_or(0);
        let moves: usize = self
            .pieces(color)
            .map(|measured| self.destinations(measured.piece).count())
            .sum();
        match metric {
            "SpotWeight" => spots,
            "StrandedWeight" => hand.len() * usize::from(spots == 0),
            "FreedomWeight" => ((4.0 * ((1 + spots + moves) as f64).log2()) as usize).min(32),
            _ => panic!("{metric} has no plain definition"),
        }
    }
}
