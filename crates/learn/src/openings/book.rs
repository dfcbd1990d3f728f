//! A book, and picking from it the lines that suit a run.

use std::collections::HashSet;
use std::fmt;

use rayon::prelude::*;

use super::report::{EmptyBook, Report, Stage};
use super::source::VARIED_PLIES;
use super::{Context, Judge, Key, Rules};
use crate::hive::{Board, GameType, Move, opens_with_queen};

pub(super) const EARLY_QUEEN: &str = "opens with a queen, which the tournament rule forbids";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Book {
    pub lines: Vec<Line>,
    pub report: Report,
    /// What its user should be told of the lines that it lacks. They are not stored with it.
    pub warnings: Vec<String>,
    /// The length at which its games are drawn, once the lines have been held against one.
    pub(super) ply_limit: Option<u32>,
}

/// One opening of a book. It displays as its game string.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    game_type: GameType,
    /// Always legal in `game_type`, but for a queen on a first turn.
    moves: Vec<Move>,
    key: Key,
    pub tags: Vec<String>,
    /// The runs that the line is meant for.
    pub rules: Rules<Context>,
}

impl Line {
    pub fn new(board: &Board) -> Line {
        Line {
            game_type: board.game_type(),
            moves: board.moves().collect(),
            key: Key::of(board),
            tags: Vec::new(),
            rules: Rules::default(),
        }
    }

    pub fn key(&self) -> Key {
        self.key
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn opens_with_queen(&self) -> bool {
        opens_with_queen(self.moves.iter().copied())
    }

    pub fn board(&self) -> Board {
        let mut board = Board::new(self.game_type);
        for &played in &self.moves {
            board.play_unchecked(played);
        }
        board
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.board().fmt(out)
    }
}

impl Book {
    pub fn new(lines: Vec<Line>, report: Report) -> Book {
        Book {
            lines,
            report,
            warnings: Vec::new(),
            ply_limit: None,
        }
    }

    /// Keeps the lines that leave a move to play before `max_plies`, even with the random plies
    /// that a used-up book adds. The report gains a stage only if some line goes.
    pub fn within_ply_limit(mut self, max_plies: u32) -> Result<Book, EmptyBook> {
        let reason =
            format!("reaches the ply limit of {max_plies}, with {VARIED_PLIES} random plies added");
        let mut short = Stage::new("short", "room to play before the ply limit", &[reason]);
        let before = self.lines.len();
        self.lines.retain(|line| {
            let is_long = line.moves.len() as u32 + VARIED_PLIES >= max_plies;
            short.admit(is_long.then_some(0), line)
        });
        if self.lines.len() < before {
            self.report.extend([short])?;
        }
        self.ply_limit = Some(max_plies);
        Ok(self)
    }

    /// Keeps each position once, if it can be played in `context` and obeys
    /// `rules`. Without a context, each line stays in its own game type.
    pub fn select(self, rules: &Rules, context: Option<Context>) -> Result<Book, EmptyBook> {
        const ILLEGAL: usize = 0;
        const OVER: usize = 1;
        const UNWANTED: usize = 2;
        const QUEEN: usize = 3;
        let context = context.as_ref();
        let unplayable = [
            match context {
                Some(context) => format!("not legal in {}", context.game_type),
                None => "not legal".to_owned(),
            },
            "the game is over".to_owned(),
            "the line's own require or avoid excludes this kind of run".to_owned(),
            EARLY_QUEEN.to_owned(),
        ];
        let mut playable = Stage::new(
            "playable",
            "the book's lines that suit the run",
            &unplayable,
        );
        let mut obedient = rules_stage(rules);
        let mut distinct = distinct_stage();

        let faults = self
            .lines
            .par_iter()
            .map_init(Judge::default, |judge, line| {
                let game_type = context.map_or(line.game_type, |context| context.game_type);
                match Board::from_moves(game_type, line.moves.iter().copied()) {
                    Err(_) if line.opens_with_queen() => Err(QUEEN),
                    Err(_) => Err(ILLEGAL),
                    Ok(board) if board.outcome().is_some() => Err(OVER),
                    _ if context.is_some_and(|run| line.rules.broken_by(run).is_some()) => {
                        Err(UNWANTED)
                    }
                    Ok(mut board) => {
                        Ok(rules.broken_by(&judge.measure(&mut board, &line.tags, rules)))
                    }
                }
            });
        let faults: Vec<_> = faults.collect();
        let Book {
            lines,
            mut report,
            warnings,
            ply_limit,
        } = self;
        let mut seen = HashSet::new();
        let mut kept = Vec::new();
        for (mut line, fault) in lines.into_iter().zip(faults) {
            if !playable.admit(fault.err(), &line) {
                continue;
            }
            line.game_type = context.map_or(line.game_type, |context| context.game_type);
            if obedient.admit(fault.unwrap_or(None), &line)
                && distinct.admit(
                    (!seen.insert((line.game_type, line.key))).then_some(0),
                    &line,
                )
            {
                kept.push(line);
            }
        }
        let obedient = (!rules.is_empty()).then_some(obedient);
        report.extend(
            [Some(playable), obedient, Some(distinct)]
                .into_iter()
                .flatten(),
        )?;
        Ok(Book {
            lines: kept,
            report,
            warnings,
            ply_limit,
        })
    }
}

pub(super) fn rules_stage(rules: &Rules) -> Stage {
    let description = if rules.is_empty() {
        "no rules were given"
    } else {
        "all of require holds, and none of avoid"
    };
    Stage::new("rules", description, &rules.descriptions())
}

pub(super) fn distinct_stage() -> Stage {
    let description = "one of each position, up to symmetry and move order";
    Stage::new("distinct", description, &["the same as an earlier one"])
}
