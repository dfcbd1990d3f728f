//! A profile of Mzinga's Trainer: one vector of weights for any game type, with its ratings.

use quick_xml::escape::escape;
use rand::Rng;

use super::Problem;
use super::blocks::{self, START};
use super::export::{Export, ExportError};
use super::xml::{self, Element};
use crate::eval::Weights;
use crate::formats::text::excerpt;
use crate::hive::GameType;
use crate::seed;

pub(super) struct Profile {
    pub name: String,
    pub weights: Weights,
    ratings: Vec<(GameType, i64)>,
}

impl Profile {
    pub fn rating(&self, game_type: GameType) -> Option<i64> {
        let found = self.ratings.iter().find(|(of, _)| *of == game_type);
        found.map(|&(_, rating)| rating)
    }
}

pub(super) fn read(root: &Element) -> Result<Profile, Problem> {
    let blocks = blocks::read(root)?;
    let start = blocks.iter().rfind(|block| block.is_start);
    let start = start.ok_or(format!("the profile has no <{START}>"))?;
    // Unlike the engine, the Trainer lets the start weights stand for missing end weights.
    let end = blocks.iter().rfind(|block| block.is_end).unwrap_or(start);
    let rating = |record: &Element| {
        let game_type = record.attribute("GameType")?.parse().ok()?;
        Some((game_type, record.attribute("EloRating")?.parse().ok()?))
    };
    let records = root.child("Records").into_iter();
    let records = records.flat_map(|records| &records.children);
    Ok(Profile {
        name: root
            .child("Name")
            .map_or(String::new(), |name| excerpt(name.text.trim())),
        weights: blocks::join(Some(start), Some(end)),
        ratings: records.filter_map(rating).collect(),
    })
}

/// Has no records, so the Trainer starts it as a newcomer: our Elo is not on its scale.
pub(super) fn write(export: &Export) -> Result<String, ExportError> {
    let weights = blocks::write(export, None, "  ")?;
    let name = escape(xml::legal(export.name));
    // Derived from the contents, so that the same export is the same file.
    let mut id = [0; 16];
    seed::stream(0, &format!("profile {name} {weights}"), [0, 0]).fill_bytes(&mut id);
    let id = uuid::Builder::from_random_bytes(id).into_uuid();
    Ok(format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<Profile>
  <Id>{id}</Id>
  <Name>{name}</Name>
  <Generation>0</Generation>
{weights}</Profile>
"#
    ))
}
