//! The built-in player `champion`: the files of `weights/`, compiled in.

use std::cmp::Reverse;

use rust_embed::Embed;

use super::{Problem, json};
use crate::eval::{FeatureSet, Model};
use crate::hive::GameType;

#[derive(Embed)]
#[folder = "weights"]
struct Shipped;

pub(super) fn for_game(game_type: GameType, set: FeatureSet) -> Result<Model, Problem> {
    let file = |set, game_type| Shipped::get(&file_name(set, game_type));
    let chosen = choose(game_type, set, |set, made_for| {
        file(set, made_for).is_some()
    });
    let file = chosen.and_then(|(set, made_for)| file(set, made_for));
    let file = file.ok_or("this build has no champion")?;
    Ok(json::read(&String::from_utf8_lossy(&file.data))?.model)
}

fn file_name(set: FeatureSet, game_type: GameType) -> String {
    let name = format!("{set}-{game_type}.json");
    name.to_lowercase().replace('+', "-")
}

/// Prefers weights for every bug, then the `wanted` set or else the richest below it, then
/// the nearest game type. A richer set gains more than the exact game type does.
fn choose(
    game_type: GameType,
    wanted: FeatureSet,
    is_shipped: impl Fn(FeatureSet, GameType) -> bool,
) -> Option<(FeatureSet, GameType)> {
    let lacking = |from: GameType, of: GameType| of.bugs().filter(|&bug| !from.has(bug)).count();
    FeatureSet::TUNABLE
        .into_iter()
        .flat_map(|set| GameType::ALL.map(|made_for| (set, made_for)))
        .filter(|&(set, made_for)| is_shipped(set, made_for))
        .min_by_key(|&(set, made_for)| {
            let (missing, spare) = (lacking(made_for, game_type), lacking(game_type, made_for));
            (set > wanted, missing, Reverse(set), spare)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::FeatureSet::{Classic, Mzinga, Network};
    use crate::formats::WeightsFile;

    fn text_of(name: &str) -> String {
        String::from_utf8(Shipped::get(name).unwrap().data.into()).unwrap()
    }

    #[test]
    fn weights_for_every_bug_win_and_then_the_richest_set() {
        let (base, all) = (GameType::BASE, GameType::MLP);
        let shipped = [(Classic, base), (Mzinga, base), (Classic, all)];
        let choose = |game_type: &str, wanted| {
            let is_shipped = |set, made_for| shipped.contains(&(set, made_for));
            choose(game_type.parse().unwrap(), wanted, is_shipped)
        };
        assert_eq!(choose("Base", Network), Some((Mzinga, base)));
        assert_eq!(choose("Base", Classic), Some((Classic, base)));
        assert_eq!(choose("Base+M", Network), Some((Classic, all)));
    }

    #[test]
    fn the_shipped_mzinga_config_holds_the_champion_of_each_game_type() {
        let config = WeightsFile::parse("config", &text_of("MzingaEngineConfig.xml")).unwrap();
        for game_type in GameType::ALL {
            assert!(Shipped::get(&file_name(Mzinga, game_type)).is_some());
            let champion = for_game(game_type, Mzinga).unwrap().weights;
            assert_eq!(config.for_game(game_type).unwrap().weights, champion);
        }
    }

    #[test]
    fn every_shipped_file_is_named_for_what_it_holds() {
        assert_eq!(file_name(Mzinga, GameType::MLP), "mzinga-base-mlp.json");
        for name in Shipped::iter() {
            if name.ends_with(".json") {
                let single = json::read(&text_of(&name)).unwrap();
                let expected = file_name(single.model.set(), single.game_type.unwrap());
                assert_eq!(name, expected);
                let run_file = format!("runs/{}", name.replace(".json", ".toml"));
                assert!(Shipped::get(&run_file).is_some());
            }
        }
    }
}
