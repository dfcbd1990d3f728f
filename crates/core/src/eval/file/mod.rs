//! Feature files: features that are declared in TOML, and compiled to the board's queries.
//!
//! A file is known by the hash of its content. Its clones share one compiled table.

mod declare;
mod document;
mod table;
mod vocabulary;
mod weighted;

use std::sync::Arc;
use std::{cmp::Ordering, fmt, hash};

use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::{Feature, FeatureSet, Weight};
use crate::hive::{Activity, Board, cpu};
use document::Document;
use table::Table;
pub(super) use weighted::WeightedQueries;

pub const MOST_FILE_BYTES: usize = 64 << 10;

/// The features that a feature file gives. `docs/features.md` has the format.
#[derive(Clone)]
pub struct FeatureFile {
    table: Arc<Table>,
    /// A file that extends `network` has the table of the same file with `rich` for its base.
    has_network: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("{0:?} is not a feature set; the sets are {names}", names = FeatureSet::TUNABLE.map(String::from).join(", "))]
    NoSuchSet(String),
    #[error("a feature file is at most {} KB", MOST_FILE_BYTES >> 10)]
    TooLarge,
    #[error("{0}")]
    Syntax(String),
    #[error("{key}: {cause}")]
    Key { key: String, cause: String },
    #[error("feature {name}: {cause}")]
    Feature { name: String, cause: String },
}

impl FileError {
    fn of_key(key: &str, cause: impl ToString) -> FileError {
        FileError::Key {
            key: key.to_owned(),
            cause: cause.to_string(),
        }
    }
}

impl FeatureFile {
    /// Reads TOML, or the same as JSON.
    pub fn parse(text: &str) -> Result<FeatureFile, FileError> {
        FeatureFile::from_json(document::to_json(text)?)
    }

    pub(super) fn from_json(json: Json) -> Result<FeatureFile, FileError> {
        FeatureFile::of(Document::from_json(json)?)
    }

    fn of(mut document: Document) -> Result<FeatureFile, FileError> {
        let has_network = document.base == Some(FeatureSet::Network);
        document.base = document.base.as_ref().map(FeatureSet::linear);
        let text = serde_json::json!(document).to_string();
        // What is accepted has to be read again, with the longer name of the base.
        if text.len() + "network".len() > MOST_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        let id = hex::encode(Sha256::digest(&text));
        let table = Arc::new(Table::compile(id, document)?);
        Ok(FeatureFile { table, has_network })
    }

    /// A linear file with only some of a set's features, which start from these weights.
    pub fn of_some(
        set: &FeatureSet,
        chosen: &[(&Feature, Weight)],
    ) -> Result<FeatureFile, FileError> {
        let whole = match set.linear() {
            FeatureSet::File(file) => file.document(),
            base => Document::of_base(base),
        };
        FeatureFile::of(whole.keeping(chosen))
    }

    /// The SHA-256 of its content, in hexadecimal. Comments and layout are no part of it.
    pub fn id(&self) -> &str {
        &self.table.id
    }

    /// Such as `rich+file-1a2b3c4d`.
    pub(super) fn short_name(&self) -> String {
        let base = self.base().map_or(String::new(), |base| format!("{base}+"));
        format!("{base}file-{}", &self.id()[..8])
    }

    pub(super) fn base(&self) -> Option<FeatureSet> {
        if self.has_network {
            Some(FeatureSet::Network)
        } else {
            self.table.document.base.clone()
        }
    }

    pub(super) fn with_network(&self, has_network: bool) -> FeatureFile {
        FeatureFile {
            table: self.table.clone(),
            has_network,
        }
    }

    pub(super) fn features(&self) -> &[Feature] {
        &self.table.features
    }

    fn document(&self) -> Document {
        Document {
            base: self.base(),
            ..self.table.document.clone()
        }
    }

    pub(super) fn to_json(&self) -> Json {
        serde_json::json!(self.document())
    }

    pub fn to_toml(&self) -> String {
        self.document().to_toml()
    }

    /// White's count and Black's in each slot.
    pub(super) fn counts(&self, board: &Board, activity: &Activity) -> Vec<[i32; 2]> {
        let mut counts = vec![[0; 2]; self.table.slots];
        cpu::fastest(
            #[inline(always)]
            || {
                self.table.all.run(board, activity, |color, slot, amount| {
                    counts[slot][color.index()] += amount as i32;
                });
            },
        );
        counts
    }

    fn identity(&self) -> (&str, bool) {
        (self.id(), self.has_network)
    }
}

impl PartialEq for FeatureFile {
    fn eq(&self, other: &FeatureFile) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for FeatureFile {}

impl PartialOrd for FeatureFile {
    fn partial_cmp(&self, other: &FeatureFile) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for FeatureFile {
    fn cmp(&self, other: &FeatureFile) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl hash::Hash for FeatureFile {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for FeatureFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.short_name())
    }
}
