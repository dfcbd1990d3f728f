//! Works out, once, which columns some queries need and which steps answer each.

use super::attribute::FLAGS;
use super::{Allowed, Anchor, Attribute, Key, MOST_CAPPED, OfCell, OfPiece};
use super::{Query, Selection, Subject};
use crate::hive::Bug;
use crate::hive::lanes::{Lanes, each};
use crate::hive::piece::Pieces;

/// Queries, ready to run.
#[derive(Clone, Default)]
pub struct Queries {
    /// The attributes of pieces and players. Those of cells come after them, region by region.
    pub(super) columns: Vec<Attribute>,
    pub(super) pieces: Vec<Count>,
    pub(super) pairs: Vec<PairCount>,
    pub(super) regions: Vec<Region>,
}

/// The queries about the same cells.
#[derive(Clone)]
pub(super) struct Region {
    /// Only the cells beside this piece can match. Without one, all are looked at.
    pub anchor: Option<Anchor>,
    pub columns: Vec<OfCell>,
    pub counts: Vec<Count>,
}

#[derive(Clone)]
pub(super) struct Count {
    pub filter: Filter,
    pub sum: Option<usize>,
    pub cap: Option<Cap>,
    pub first_slot: usize,
}

#[derive(Clone)]
pub(super) struct PairCount {
    pub count: Count,
    pub other: Filter,
    pub sides: [Option<u16>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Cap {
    pub most: u8,
    /// The place of its first slot among all that have a cap.
    pub first: usize,
}

#[derive(Clone)]
pub(super) struct Filter {
    /// What is known to match before any position is seen.
    pub start: Pieces,
    /// Each is a place in [`FLAGS`], and all pieces if they must lack it or none if they must have it.
    pub flags: Vec<(usize, Pieces)>,
    pub exclusions: Vec<Exclusion>,
    /// Each with its column.
    pub keys: Vec<(usize, Key)>,
}

/// Takes out the lanes in which some bits of a column are from `low` to `low + span`.
#[derive(Clone, Copy)]
pub(super) struct Exclusion {
    pub column: usize,
    // Each has one value in all its lanes.
    pub bits: Lanes,
    pub low: Lanes,
    pub span: Lanes,
}

impl Queries {
    /// # Panics
    /// If more than [`MOST_CAPPED`] slots have a cap.
    pub fn new(queries: &[&Query]) -> Queries {
        let mut planned = Queries::default();
        // The columns of cells are numbered from the end of these.
        for attribute in queries.iter().flat_map(|query| attributes(query)) {
            if !matches!(attribute, Attribute::Cell(_)) {
                place_of(attribute, &mut planned.columns);
            }
        }
        let mut capped = 0;
        for query in queries {
            let cap = query.most.map(|most| Cap {
                most,
                first: capped,
            });
            capped += cap.map_or(0, |_| query.slots.len());
            planned.add(query, cap);
        }
        assert!(capped <= MOST_CAPPED, "{capped} slots have a cap");
        planned
    }

    fn add(&mut self, query: &Query, cap: Option<Cap>) {
        let count = |filter, sum| Count {
            filter,
            sum,
            cap,
            first_slot: query.slots.start,
        };
        if query.subject == Subject::Cells {
            let mut selection = query.selection.clone();
            let anchor = take_anchor(&mut selection);
            let region = region_of(anchor, &mut self.regions);
            let mut column = |attribute| match attribute {
                Attribute::Cell(it) => self.columns.len() + place_of(it, &mut region.columns),
                other => place_of(other, &mut self.columns),
            };
            let filter = filter(&selection, &mut column);
            let sum = query.sum.map(column);
            return region.counts.push(count(filter, sum));
        }
        let mut column = |attribute| place_of(attribute, &mut self.columns);
        let own = filter(&query.selection, &mut column);
        let count = count(own, query.sum.map(&mut column));
        match &query.subject {
            Subject::Pairs { other, sides } => self.pairs.push(PairCount {
                count,
                other: filter(other, &mut column),
                sides: *sides,
            }),
            _ => self.pieces.push(count),
        }
    }
}

/// Those that need a column. A condition on the bug or on a flag needs none.
fn attributes(query: &Query) -> Vec<Attribute> {
    let other = match &query.subject {
        Subject::Pairs { other, .. } => Some(other),
        _ => None,
    };
    let mut all: Vec<_> = query.sum.into_iter().collect();
    for selection in [&query.selection].into_iter().chain(other) {
        let tested = selection.conditions.iter().map(|&(attribute, _)| attribute);
        let is_bug = |attribute| attribute == Attribute::Piece(OfPiece::Bug);
        all.extend(
            tested.filter(|&attribute| !is_bug(attribute) && place_of_flag(attribute).is_none()),
        );
        all.extend(selection.keys.iter().map(|key| key.attribute));
    }
    all
}

fn place_of_flag(attribute: Attribute) -> Option<usize> {
    FLAGS
        .iter()
        .position(|&flag| Attribute::Piece(flag) == attribute)
}

/// Adds `item` to the list unless it is there.
fn place_of<T: PartialEq>(item: T, list: &mut Vec<T>) -> usize {
    list.iter()
        .position(|listed| *listed == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

fn region_of(anchor: Option<Anchor>, regions: &mut Vec<Region>) -> &mut Region {
    match regions.iter().position(|region| region.anchor == anchor) {
        Some(place) => &mut regions[place],
        None => regions.push_mut(Region {
            anchor,
            columns: Vec::new(),
            counts: Vec::new(),
        }),
    }
}

/// Removes a condition that allows just the cells beside one piece, and returns that piece.
fn take_anchor(selection: &mut Selection) -> Option<Anchor> {
    let anchor = |(place, (attribute, allowed)): (usize, &(Attribute, Allowed))| match attribute {
        Attribute::Cell(OfCell::Distance(anchor))
            if allowed[1] && !allowed[2..].contains(&true) =>
        {
            Some((place, *anchor))
        }
        _ => None,
    };
    let (place, anchor) = selection.conditions.iter().enumerate().find_map(anchor)?;
    selection.conditions.remove(place);
    Some(anchor)
}

fn filter(selection: &Selection, mut column: impl FnMut(Attribute) -> usize) -> Filter {
    let all = Pieces::from_bits(u32::MAX);
    let (mut start, mut flags, mut exclusions) = (all, Vec::new(), Vec::new());
    for (attribute, allowed) in &selection.conditions {
        if *attribute == Attribute::Piece(OfPiece::Bug) {
            for bug in Bug::ALL.into_iter().filter(|bug| !allowed[bug.index()]) {
                start = start - Pieces::of_bug(bug);
            }
        } else if let Some(place) = place_of_flag(*attribute) {
            flags.extend((!allowed[0]).then_some((place, Pieces::NONE)));
            flags.extend((!allowed[1]).then_some((place, all)));
        } else {
            exclusions.extend(exclusions_for(allowed, column(*attribute)));
        }
    }
    let keys = selection.keys.iter();
    Filter {
        start,
        flags,
        exclusions,
        keys: keys.map(|&key| (column(key.attribute), key)).collect(),
    }
}

/// The fewest ranges that hold the values that are not allowed, in the bits that matter.
fn exclusions_for(allowed: &Allowed, column: usize) -> Vec<Exclusion> {
    let matters = |bit: &usize| (0..256).any(|value| allowed[value] != allowed[value ^ bit]);
    let bits = (0..8)
        .map(|place| 1 << place)
        .filter(matters)
        .sum::<usize>() as u8;
    let values: Vec<_> = (0..=u8::MAX).filter(|value| value & !bits == 0).collect();
    let is_allowed = |value: &u8| allowed[usize::from(*value)];
    let runs = values.chunk_by(|one, next| is_allowed(one) == is_allowed(next));
    let excluded = runs.filter(|run| !is_allowed(&run[0]));
    let mut ranges: Vec<_> = excluded.map(|run| (run[0], run[run.len() - 1])).collect();
    // A range may wrap around from the highest value to the lowest.
    if let [(0, end), .., (start, last)] = ranges[..]
        && last == bits
    {
        ranges.pop();
        ranges[0] = (start, end);
    }
    let exclusion = |(low, high): (u8, u8)| Exclusion {
        column,
        bits: each(bits),
        low: each(low),
        span: each(high.wrapping_sub(low)),
    };
    ranges.into_iter().map(exclusion).collect()
}
