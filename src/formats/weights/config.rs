//! Mzinga's engine config: options, and blocks of weights for each game type.

use super::Problem;
use super::blocks::{self, Block, END, START};
use super::export::{Export, ExportError};
use super::single::borrowed;
use super::xml::Element;
use crate::eval::Weights;
use crate::formats::text::excerpt;
use crate::hive::GameType;

pub(super) const BLOCK_INDENT: &str = "    ";
pub(super) const NULL_WINDOW: &str = "UseNullAspirationWindow";

pub(super) struct Config(Vec<Block>);

impl Config {
    pub fn read(root: &Element) -> Result<Self, Problem> {
        let blocks = blocks::read(root)?;
        if blocks.is_empty() {
            let name = excerpt(&root.name);
            return Err(format!("<{name}> holds no weights: there is no <{START}>"));
        }
        Ok(Self(blocks))
    }

    /// Base does not count beside one other game type, since every config needs it.
    pub fn game_type(&self) -> Option<GameType> {
        match self.game_types()[..] {
            [only] => Some(only),
            [base, other] if base == GameType::BASE => Some(other),
            _ => None,
        }
    }

    fn game_types(&self) -> Vec<GameType> {
        let has = |game_type: &_| {
            self.0
                .iter()
                .any(|block| block.game_type == Some(*game_type))
        };
        GameType::ALL.into_iter().filter(has).collect()
    }

    /// Chooses the start and the end block separately, the last of any repeats, as Mzinga does.
    pub fn for_game(
        &self,
        game_type: GameType,
        warnings: &mut Vec<String>,
    ) -> Result<Weights, Problem> {
        let choose = |is_phase: fn(&Block) -> bool| {
            let labelled = |label| {
                self.0
                    .iter()
                    .rfind(|block| block.game_type == label && is_phase(block))
            };
            let labels = [Some(game_type), None, Some(GameType::BASE)];
            labels.into_iter().find_map(labelled)
        };
        let (start, end) = (choose(|block| block.is_start), choose(|block| block.is_end));
        if start.is_none() && end.is_none() {
            let present: Vec<String> = self.game_types().iter().map(GameType::to_string).collect();
            let wanted = match game_type {
                GameType::BASE => String::new(),
                _ => format!("{game_type} or "),
            };
            let present = present.join(", ");
            return Err(format!("no weights for {wanted}Base, only for {present}"));
        }
        let weights = blocks::join(start, end);
        let from_base = |block: &Block| block.game_type.is_some_and(|label| label != game_type);
        if start.is_some_and(from_base) && end.is_some_and(from_base) {
            warnings.push(borrowed(&weights, GameType::BASE, game_type));
            return Ok(weights);
        }
        for (name, block) in [(START, start), (END, end)] {
            let instead = match block {
                None => "they are 0, as in Mzinga",
                Some(block) if from_base(block) => "those for Base are used",
                Some(_) => continue,
            };
            warnings.push(format!("no <{name}> for {game_type}, so {instead}"));
        }
        Ok(weights)
    }
}

/// A config replaces all of Mzinga's defaults, so this one restates its options, and gives it
/// the Base blocks that it falls back on for the other game types.
///
/// With its null windows, Mzinga skips quiescence for most moves. Without them it searches as
/// hivetune does, which is the search that the weights were tuned for.
pub(super) fn write(export: &Export) -> Result<String, ExportError> {
    let mut weights = blocks::write(export, Some(GameType::BASE), BLOCK_INDENT)?;
    if export.game_type != GameType::BASE {
        weights += &blocks::write(export, Some(export.game_type), BLOCK_INDENT)?;
    }
    Ok(format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<MzingaEngine>
  <GameAI>
    <MaxHelperThreads>Auto</MaxHelperThreads>
    <PonderDuringIdle>SingleThreaded</PonderDuringIdle>
    <ReportIntermediateBestMoves>False</ReportIntermediateBestMoves>
    <TranspositionTableSizeMB>32</TranspositionTableSizeMB>
    <{NULL_WINDOW}>False</{NULL_WINDOW}>
{weights}  </GameAI>
</MzingaEngine>
"#
    ))
}
