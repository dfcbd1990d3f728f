//! From one `[[feature]]` to its query and its features.

use super::document::{Conditions, Counted, Entry};
use super::vocabulary::{self, Values, Word};
use crate::eval::feature::{Owner, Source};
use crate::eval::{Feature, Weight};
use crate::hive::query::{ABSENT, Allowed, Attribute, Key, OfPiece, Query, Selection, Subject};
use crate::hive::{Bug, excerpt};

const MOST_NAME_CHARS: usize = 60;
const MOST_MEANING_CHARS: usize = 200;
pub const MOST_SLOTS: usize = 4096;
const SCALES: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

/// What an attribute is asked of.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// The thing that is counted, or its player.
    Own(Attribute),
    /// The second piece of a pair.
    Other(Attribute),
    /// Whether that piece is an enemy.
    Side,
}

/// One dimension of a table.
struct Dimension {
    name: String,
    place: Place,
    values: Values,
    stride: usize,
}

/// An entry whose names have all been looked up.
pub struct Declaration<'a> {
    entry: &'a Entry,
    /// What all the conditions on each attribute allow.
    allowed: Vec<(Place, Allowed)>,
    dimensions: Vec<Dimension>,
    sum: Option<Word>,
}

impl<'a> Declaration<'a> {
    pub fn read(entry: &'a Entry) -> Result<Declaration<'a>, String> {
        check_plain_fields(entry)?;
        let mut declaration = Declaration {
            entry,
            allowed: Vec::new(),
            dimensions: Vec::new(),
            sum: None,
        };
        for (key, conditions) in tables(entry) {
            for (name, written) in conditions {
                let added = declaration.add_condition(key, name, written);
                added.map_err(|cause| format!("{key}: {cause}"))?;
            }
        }
        // The last dimension varies fastest.
        for name in entry.by.iter().rev() {
            let added = declaration.add_dimension(name);
            added.map_err(|cause| format!("by: {cause}"))?;
        }
        if let Some(name) = &entry.sum {
            let added = declaration.add_sum(name);
            added.map_err(|cause| format!("sum: {cause}"))?;
        }
        Ok(declaration)
    }

    fn of_thing(&self, name: &str) -> Option<(Place, Values)> {
        let own = |word: Word| (Place::Own(word.attribute), word.values);
        match (self.entry.count, name.strip_prefix("other_")) {
            (Counted::Cells, _) => vocabulary::of_cell(name).map(own),
            (Counted::Pairs, Some("is_enemy")) => Some((Place::Side, Values::Flag)),
            (Counted::Pairs, Some(name)) => {
                vocabulary::of_piece(name).map(|word| (Place::Other(word.attribute), word.values))
            }
            _ => vocabulary::of_piece(name).map(own),
        }
    }

    /// Looks among the attributes of what is counted, among a player's, or among both.
    fn find(&self, name: &str, of_thing: bool, of_player: bool) -> Result<(Place, Values), String> {
        let spelled = name.trim().to_lowercase().replace("neighbour", "neighbor");
        let player =
            vocabulary::of_player(&spelled).map(|word| (Place::Own(word.attribute), word.values));
        let found = self.of_thing(&spelled).filter(|_| of_thing);
        if let Some(found) = found.or(player.filter(|_| of_player)) {
            return Ok(found);
        }
        let name = excerpt(name);
        if player.is_some() {
            return Err(format!(
                "`{name}` is about the player, so it belongs in `when` or `unless`"
            ));
        }
        let thing = of_thing.then(|| match self.entry.count {
            Counted::Pieces => format!("a piece has {}", vocabulary::of_piece_in_words()),
            Counted::Cells => format!("a cell has {}", vocabulary::of_cell_in_words()),
            Counted::Pairs => format!(
                "a pair has {}, each also with other_ before it, and other_is_enemy",
                vocabulary::of_piece_in_words()
            ),
        });
        let player = of_player.then(|| format!("a player has {}", vocabulary::OF_PLAYER_IN_WORDS));
        let known = thing
            .into_iter()
            .chain(player)
            .collect::<Vec<_>>()
            .join("; ");
        Err(format!("unknown attribute `{name}`; {known}"))
    }

    fn add_condition(
        &mut self,
        key: &str,
        name: &str,
        written: &serde_json::Value,
    ) -> Result<(), String> {
        let is_of_player = ["when", "unless"].contains(&key);
        let (place, values) = self.find(name, !is_of_player, is_of_player)?;
        let matching = values.matching(written);
        let matching = matching.map_err(|cause| format!("`{name}`: {cause}"))?;
        let is_wanted = ["require", "when"].contains(&key);
        self.narrow(place, |byte| matching[byte] == is_wanted);
        Ok(())
    }

    fn narrow(&mut self, place: Place, allows: impl Fn(usize) -> bool) {
        let index = self.allowed.iter().position(|allowed| allowed.0 == place);
        let index = index.unwrap_or_else(|| {
            self.allowed.push((place, [true; 256]));
            self.allowed.len() - 1
        });
        let allowed = &mut self.allowed[index].1;
        for (byte, is_allowed) in allowed.iter_mut().enumerate() {
            *is_allowed &= allows(byte);
        }
    }

    /// What has no value has no place in a table or a sum.
    fn require_a_value(&mut self, place: Place) {
        if matches!(place, Place::Own(it) | Place::Other(it) if it.can_be_absent()) {
            self.narrow(place, |byte| byte != usize::from(ABSENT));
        }
    }

    fn add_dimension(&mut self, name: &str) -> Result<(), String> {
        let (place, values) = self.find(name, true, true)?;
        if values == Values::Bugs {
            return Err(format!(
                "`{name}` has several values at once, so it makes no table"
            ));
        }
        if self
            .dimensions
            .iter()
            .any(|dimension| dimension.place == place)
        {
            return Err(format!("`{name}` is named twice"));
        }
        let dimension = Dimension {
            name: name.trim().to_lowercase(),
            place,
            values,
            stride: self.slots(),
        };
        self.dimensions.insert(0, dimension);
        self.require_a_value(place);
        if self.slots() > MOST_SLOTS {
            return Err(format!("a table has at most {MOST_SLOTS} entries"));
        }
        Ok(())
    }

    fn add_sum(&mut self, name: &str) -> Result<(), String> {
        match self.find(name, true, true)? {
            (place @ Place::Own(attribute), values @ Values::Number { .. }) => {
                self.require_a_value(place);
                self.sum = Some(Word { attribute, values });
                Ok(())
            }
            (Place::Own(_), _) => Err(format!("`{name}` is not a number")),
            _ => Err(format!(
                "`{name}` is of the other piece; let that piece be the first"
            )),
        }
    }

    fn slots(&self) -> usize {
        self.dimensions.iter().map(Dimension::size).product()
    }

    /// Whether the conditions allow any value from `low` to `high`.
    fn allows(&self, place: Place, low: u8, high: u8) -> bool {
        let allowed = self.allowed.iter().find(|allowed| allowed.0 == place);
        allowed.is_none_or(|(_, allowed)| allowed[low.into()..=high.into()].contains(&true))
    }

    pub fn query(&self, first_slot: usize) -> Query {
        let (mut own, mut other) = (Selection::default(), Selection::default());
        for &(place, allowed) in &self.allowed {
            match place {
                Place::Own(attribute) => own.conditions.push((attribute, allowed)),
                Place::Other(attribute) => other.conditions.push((attribute, allowed)),
                Place::Side => {}
            }
        }
        let mut of_enemy = 0;
        for dimension in &self.dimensions {
            let key = |attribute| Key {
                attribute,
                top: dimension.values.top(),
                stride: dimension.stride as u16,
            };
            match dimension.place {
                Place::Own(attribute) => own.keys.push(key(attribute)),
                Place::Other(attribute) => other.keys.push(key(attribute)),
                Place::Side => of_enemy = dimension.stride as u16,
            }
        }
        let side = |is_enemy, offset| {
            self.allows(Place::Side, is_enemy, is_enemy)
                .then_some(offset)
        };
        Query {
            subject: match self.entry.count {
                Counted::Pieces => Subject::Pieces,
                Counted::Cells => Subject::Cells,
                Counted::Pairs => Subject::Pairs {
                    other,
                    sides: [side(0, 0), side(1, of_enemy)],
                },
            },
            selection: own,
            sum: self.sum.map(|word| word.attribute),
            most: self.entry.most,
            slots: first_slot..first_slot + self.slots(),
        }
    }

    /// One for each entry of its table that the conditions leave, or two if they are `separate`.
    pub fn features(&self, query: usize, first_slot: usize) -> Vec<Feature> {
        let owners: &[Owner] = if self.entry.separate {
            &[Owner::Player, Owner::Opponent]
        } else {
            &[Owner::Both]
        };
        let is_possible = |&key: &usize| {
            self.dimensions.iter().all(|dimension| {
                let value = dimension.value(key);
                let high = if value == dimension.values.top() {
                    dimension.values.most()
                } else {
                    value
                };
                self.allows(dimension.place, value, high)
            })
        };
        let mut features = Vec::new();
        for &owner in owners {
            for key in (0..self.slots()).filter(is_possible) {
                let source = Source::Query {
                    query,
                    slot: first_slot + key,
                    most: self.most(),
                };
                features.push(self.feature(owner, key, source));
            }
        }
        features
    }

    fn most(&self) -> u32 {
        let things = match self.entry.count {
            Counted::Pieces => 14,
            Counted::Cells => 60,
            Counted::Pairs => 14 * 6,
        };
        let each = self.sum.map_or(1, |word| word.values.most());
        self.entry.most.map_or(things * u32::from(each), u32::from)
    }

    fn feature(&self, owner: Owner, key: usize, source: Source) -> Feature {
        let (mut bug, mut other_bug) = (None, None);
        let (mut metric, mut details) = (self.entry.name.clone(), Vec::new());
        for dimension in &self.dimensions {
            let (value, label) = (
                dimension.value(key),
                dimension
                    .values
                    .label(&dimension.name, dimension.value(key)),
            );
            let named_bug = (dimension.values == Values::Bug).then(|| Bug::ALL[usize::from(value)]);
            details.push(match dimension.values {
                Values::Flag => label.clone(),
                _ => format!("{} {label}", dimension.name),
            });
            if dimension.place == Place::Own(Attribute::Piece(OfPiece::Bug)) {
                bug = named_bug;
            } else {
                other_bug = other_bug.max(named_bug);
                metric = format!("{metric}.{label}");
            }
        }
        match owner {
            Owner::Both => {}
            Owner::Player => details.push("of the player to move".to_owned()),
            Owner::Opponent => details.push("of the opponent".to_owned()),
        }
        let mut meaning = self
            .entry
            .meaning
            .clone()
            .unwrap_or_else(|| in_words(self.entry));
        if !details.is_empty() {
            meaning = format!("{meaning} ({})", details.join(", "));
        }
        Feature {
            name: owner.name(bug, &metric),
            meaning,
            bug,
            metric,
            scale: self
                .entry
                .scale
                .unwrap_or(if self.sum.is_some() { 5.0 } else { 20.0 }),
            group: self.entry.name.clone(),
            other_bug,
            hand: Weight::default(),
            owner,
            source,
        }
    }
}

impl Dimension {
    fn size(&self) -> usize {
        usize::from(self.values.top()) + 1
    }

    fn value(&self, key: usize) -> u8 {
        (key / self.stride % self.size()) as u8
    }
}

fn tables(entry: &Entry) -> [(&'static str, &Conditions); 4] {
    [
        ("require", &entry.require),
        ("avoid", &entry.avoid),
        ("when", &entry.when),
        ("unless", &entry.unless),
    ]
}

/// Names are written into JSON, CSV and addresses as they are.
fn check_plain_fields(entry: &Entry) -> Result<(), String> {
    let name = &entry.name;
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter));
    if !is_plain || name.len() > MOST_NAME_CHARS {
        return Err(format!(
            "name: a name is a letter and then letters, digits, _, . or -, {MOST_NAME_CHARS} at most"
        ));
    }
    let meaning = entry.meaning.as_deref().unwrap_or_default();
    if meaning.chars().count() > MOST_MEANING_CHARS || meaning.contains(char::is_control) {
        return Err(format!(
            "meaning: it is one line of at most {MOST_MEANING_CHARS} characters"
        ));
    }
    if entry.most == Some(0) {
        return Err("most: must be from 1 to 255".to_owned());
    }
    match entry.scale {
        Some(scale) if !SCALES.contains(&scale) => Err(format!(
            "scale: must be from {} to {}, not {scale}",
            SCALES.start(),
            SCALES.end()
        )),
        _ => Ok(()),
    }
}

/// The meaning of an entry that states none.
fn in_words(entry: &Entry) -> String {
    let mut words = match entry.count {
        Counted::Pieces => "pieces",
        Counted::Cells => "empty cells",
        Counted::Pairs => "touching pairs",
    }
    .to_owned();
    if let Some(sum) = &entry.sum {
        words = format!("{sum} of {words}");
    }
    for ((_, conditions), word) in tables(entry)
        .into_iter()
        .zip(["with", "without", "when", "unless"])
    {
        let condition = |(name, written): (&String, &serde_json::Value)| {
            format!("{name} {}", written.to_string().replace('"', ""))
        };
        if !conditions.is_empty() {
            words += &format!(
                " {word} {}",
                conditions
                    .iter()
                    .map(condition)
                    .collect::<Vec<_>>()
                    .join(", ")
            );
        }
    }
    words.extend(entry.most.map(|most| format!(", {most} at most")));
    words.chars().take(MOST_MEANING_CHARS).collect()
}
