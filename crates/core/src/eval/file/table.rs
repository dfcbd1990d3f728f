//! A whole feature file, compiled.

use std::collections::{HashMap, HashSet};

use super::FileError;
use super::declare::{Declaration, MOST_SLOTS};
use super::document::{Document, FOR_MOVER};
use crate::eval::feature::Owner;
use crate::eval::{Feature, FeatureSet, Weight};
use crate::hive::excerpt;
use crate::hive::query::{MOST_CAPPED, Queries, Query};

/// With those of the base, and with every entry of every table.
const MOST_FEATURES: usize = 1000;

pub struct Table {
    pub id: String,
    pub document: Document,
    pub features: Vec<Feature>,
    /// One for each `[[feature]]`.
    pub queries: Vec<Query>,
    pub all: Queries,
    pub slots: usize,
}

/// A table while it is put together.
#[derive(Default)]
struct Draft {
    features: Vec<Feature>,
    /// The place of each feature, by its name in lower case.
    places: HashMap<String, usize>,
    queries: Vec<Query>,
}

impl Table {
    pub fn compile(id: String, document: Document) -> Result<Table, FileError> {
        let mut draft = Draft::default();
        draft.add_base(&document)?;
        let mut groups = HashSet::new();
        for entry in &document.feature {
            let added = if groups.insert(entry.name.to_lowercase()) {
                Declaration::read(entry).and_then(|declaration| draft.add_declaration(&declaration))
            } else {
                Err("an earlier feature has the same name".to_owned())
            };
            added.map_err(|cause| FileError::Feature {
                name: excerpt(&entry.name),
                cause,
            })?;
        }
        draft.add_weights(&document)?;
        if let Some(keep) = &document.keep {
            draft.keep_only(keep)?;
        }
        if draft.features.is_empty() {
            let cause = "the file has no feature; give it a base, or a [[feature]]";
            return Err(FileError::Syntax(cause.to_owned()));
        }
        Ok(Table {
            id,
            document,
            all: Queries::new(&draft.queries.iter().collect::<Vec<_>>()),
            slots: draft.slots(),
            features: draft.features,
            queries: draft.queries,
        })
    }
}

impl Draft {
    fn slots(&self) -> usize {
        self.queries.last().map_or(0, |query| query.slots.end)
    }

    fn add(&mut self, feature: Feature) -> Result<(), String> {
        if self.features.len() == MOST_FEATURES {
            return Err(format!(
                "a set has at most {MOST_FEATURES} features, with its base and every entry of its tables"
            ));
        }
        let earlier = self
            .places
            .insert(feature.name.to_lowercase(), self.features.len());
        if earlier.is_some() {
            return Err(format!("the set has a feature {} already", feature.name));
        }
        self.features.push(feature);
        Ok(())
    }

    fn add_base(&mut self, document: &Document) -> Result<(), FileError> {
        let base = document.base.as_ref().map_or(&[][..], FeatureSet::features);
        let mut features = base.to_vec();
        if document.base_for_mover {
            if matches!(document.base, None | Some(FeatureSet::Classic)) {
                let cause = "it needs the base mzinga, rich or network";
                return Err(FileError::of_key(FOR_MOVER, cause));
            }
            features.extend(base.iter().map(|feature| Feature {
                name: Owner::Player.name(feature.bug, &feature.metric),
                meaning: format!(
                    "{} (a further weight for the player to move)",
                    feature.meaning
                ),
                scale: feature.scale / 2.0,
                group: FOR_MOVER.to_owned(),
                hand: Weight::default(),
                owner: Owner::Player,
                ..feature.clone()
            }));
        }
        let added = features
            .into_iter()
            .try_for_each(|feature| self.add(feature));
        added.map_err(|cause| FileError::of_key("base", cause))
    }

    fn add_declaration(&mut self, declaration: &Declaration) -> Result<(), String> {
        let (index, first_slot) = (self.queries.len(), self.slots());
        self.queries.push(declaration.query(first_slot));
        if self.slots() > MOST_SLOTS {
            return Err(format!(
                "a file's tables have at most {MOST_SLOTS} entries in all"
            ));
        }
        let capped = self.queries.iter().filter(|query| query.most.is_some());
        if capped.map(|query| query.slots.len()).sum::<usize>() > MOST_CAPPED {
            return Err(format!(
                "at most {MOST_CAPPED} entries of a file's tables can have a `most`"
            ));
        }
        let features = declaration.features(index, first_slot);
        if features.is_empty() {
            return Err("the conditions leave no entry of its table".to_owned());
        }
        features
            .into_iter()
            .try_for_each(|feature| self.add(feature))
    }

    fn place(&self, key: &str, name: &str) -> Result<usize, FileError> {
        let place = self.places.get(&name.trim().to_lowercase());
        place.copied().ok_or_else(|| {
            let name = excerpt(name);
            let nearest = crate::eval::nearest_name(&self.features, &name);
            let hint = nearest.map_or(String::new(), |(_, nearest)| {
                format!("; the nearest name is {nearest}")
            });
            FileError::of_key(key, format!("the set has no feature `{name}`{hint}"))
        })
    }

    fn add_weights(&mut self, document: &Document) -> Result<(), FileError> {
        let mut given = HashSet::new();
        for (name, &[start, end]) in &document.weights {
            let place = self.place("weights", name)?;
            if !given.insert(place) {
                return Err(FileError::of_key(
                    "weights",
                    format!("{name} is given twice"),
                ));
            }
            self.features[place].hand = Weight { start, end };
        }
        Ok(())
    }

    /// Leaves the features in the order of `names`.
    fn keep_only(&mut self, names: &[String]) -> Result<(), FileError> {
        let (mut kept, mut named) = (Vec::new(), HashSet::new());
        for name in names {
            let place = self.place("keep", name)?;
            if !named.insert(place) {
                return Err(FileError::of_key("keep", format!("{name} is named twice")));
            }
            kept.push(self.features[place].clone());
        }
        self.features = kept;
        Ok(())
    }
}
