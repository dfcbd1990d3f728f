//! The table of the formats in which weights are written.

use std::path::Path;

use super::export::{Export, ExportError};
use super::merge::{Fallback, Merged};
use super::options::OptionValues;
use super::{MAX_WEIGHTS_BYTES, config, csv, json, merge, options, profile};
use crate::eval::{FeatureSet, Model};
use crate::formats::atomic;
use crate::formats::text::{self, excerpt};

/// Every format. The first with an extension is the one that the extension stands for.
pub static FORMATS: &[Format] = &[
    Format {
        name: "json",
        about: "hivetune's weights file, with provenance",
        extension: "json",
        media_type: "application/json",
        only_set: None,
        write: json::write,
        write_model: Some(json::write_model),
        write_options: Some(options::json),
        merge: None,
    },
    Format {
        name: "mzinga",
        about: "a Mzinga engine config",
        extension: "xml",
        media_type: "application/xml",
        only_set: Some(FeatureSet::Mzinga),
        write: config::write,
        write_model: None,
        write_options: None,
        merge: Some(merge::merge),
    },
    Format {
        name: "profile",
        about: "a Mzinga Trainer profile",
        extension: "xml",
        media_type: "application/xml",
        only_set: Some(FeatureSet::Mzinga),
        write: profile::write,
        write_model: None,
        write_options: None,
        merge: None,
    },
    Format {
        name: "csv",
        about: "a table for a spreadsheet",
        extension: "csv",
        media_type: "text/csv; charset=utf-8",
        only_set: None,
        write: csv::write,
        write_model: None,
        write_options: Some(options::csv),
        merge: None,
    },
];

/// Gives the new contents of the file at a path from its old contents.
type Merge = fn(&Export, &Path, &[u8], Fallback) -> Result<Merged, ExportError>;

#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    pub about: &'static str,
    pub extension: &'static str,
    pub media_type: &'static str,
    /// The one set that it has room for, if it cannot name any feature.
    only_set: Option<FeatureSet>,
    write: fn(&Export) -> Result<String, ExportError>,
    pub(super) write_model: Option<fn(&Export<Model>) -> String>,
    pub(super) write_options: Option<fn(&Export<OptionValues>) -> String>,
    pub(super) merge: Option<Merge>,
}

#[derive(Debug, thiserror::Error)]
#[error("unknown format \"{0}\"; the formats are {list}", list = list_formats())]
pub struct UnknownFormat(String);

fn list_formats() -> String {
    let describe = |format: &Format| format!("{} ({})", format.name, format.about);
    FORMATS.iter().map(describe).collect::<Vec<_>>().join(", ")
}

impl Format {
    pub fn find(name: &str) -> Result<&'static Self, UnknownFormat> {
        let is_named = |format: &&Self| format.name.eq_ignore_ascii_case(name.trim());
        let found = FORMATS.iter().find(is_named);
        found.ok_or_else(|| UnknownFormat(excerpt(name)))
    }

    /// The one that can hold anything.
    pub fn json() -> &'static Self {
        &FORMATS[0]
    }

    pub fn for_path(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?;
        let matches = |format: &&Self| extension.eq_ignore_ascii_case(format.extension);
        FORMATS.iter().find(matches)
    }

    /// Whether it can hold every model of `set`. It may still take some others, such as `rich`
    /// weights that weigh only Mzinga's features.
    pub fn holds(&self, set: FeatureSet) -> bool {
        let has_room_for_network = !set.has_network() || self.write_model.is_some();
        has_room_for_network && self.only_set.clone().is_none_or(|only| only == set)
    }

    pub fn write(&self, export: &Export) -> Result<String, ExportError> {
        export.check()?;
        (self.write)(export)
    }

    /// Writes the file atomically. A format that holds several game types keeps the others
    /// that the file has.
    pub fn save(&self, export: &Export, path: &Path) -> Result<(), ExportError> {
        let Merged { bytes, remark } = self.contents_for(export, path, Fallback::Keep)?;
        atomic::write(path, bytes)?;
        if let Some(remark) = remark {
            tracing::warn!("{}: {remark}", path.display());
        }
        Ok(())
    }

    /// What the file at `path` would hold with these weights in it.
    pub(super) fn contents_for(
        &self,
        export: &Export,
        path: &Path,
        fallback: Fallback,
    ) -> Result<Merged, ExportError> {
        export.check()?;
        if let Some(merge) = self.merge.filter(|_| path.is_file()) {
            let old = text::read_bytes(path, MAX_WEIGHTS_BYTES)?;
            if !old.trim_ascii().is_empty() {
                return merge(export, path, &old, fallback);
            }
        }
        Ok(self.write(export)?.into())
    }
}
