//! The built-in player `champion`: the JSON files of the `weights` folder, compiled in.

use std::cmp::Reverse;

use super::ModelFile;
use crate::eval::{FeatureSet, Model};
use crate::hive::GameType;

macro_rules! shipped {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../", env!("SHIPPED_MODELS"), "/", $name, ".json")))),+]
    };
}

/// Each file's name and text.
static SHIPPED: &[(&str, &str)] = shipped![
    "mzinga-base",
    "mzinga-base-l",
    "mzinga-base-lp",
    "mzinga-base-m",
    "mzinga-base-ml",
    "mzinga-base-mlp",
    "mzinga-base-mp",
    "mzinga-base-p",
    "network-base",
    "network-base-mlp",
    "rich-base",
    "rich-base-mlp",
];

impl Model {
    /// The strongest built-in model for a game type.
    pub fn champion(game_type: GameType) -> Model {
        Model::champion_of(&FeatureSet::Network, game_type)
    }

    /// The built-in champion of a built-in set, or else of the richest set below it.
    pub fn champion_of(set: &FeatureSet, game_type: GameType) -> Model {
        let is_shipped = |set: &_, made_for| shipped(set, made_for).is_some();
        let chosen = choose(game_type, set, is_shipped);
        let text = chosen.and_then(|(set, made_for)| shipped(&set, made_for));
        let file = ModelFile::parse(text.expect("some model is shipped"));
        file.expect("the shipped models are valid").model
    }
}

fn shipped(set: &FeatureSet, game_type: GameType) -> Option<&'static str> {
    let wanted = format!("{set}-{game_type}")
        .to_lowercase()
        .replace('+', "-");
    let found = SHIPPED.iter().find(|&&(name, _)| name == wanted);
    found.map(|&(_, text)| text)
}

/// Prefers weights for every bug, then the `wanted` set or else the richest below it, then
/// the nearest game type. A richer set gains more than the exact game type does.
fn choose(
    game_type: GameType,
    wanted: &FeatureSet,
    is_shipped: impl Fn(&FeatureSet, GameType) -> bool,
) -> Option<(FeatureSet, GameType)> {
    let lacking = |from: GameType, of: GameType| of.bugs().filter(|&bug| !from.has(bug)).count();
    FeatureSet::TUNABLE
        .into_iter()
        .flat_map(|set| GameType::ALL.map(|made_for| (set.clone(), made_for)))
        .filter(|(set, made_for)| is_shipped(set, *made_for))
        .min_by_key(|&(ref set, made_for)| {
            let (missing, spare) = (lacking(made_for, game_type), lacking(game_type, made_for));
            (set > wanted, missing, Reverse(set.clone()), spare)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::FeatureSet::{Classic, Mzinga, Network};

    #[test]
    fn weights_for_every_bug_win_and_then_the_richest_set() {
        let (base, all) = (GameType::BASE, GameType::MLP);
        let shipped = [(Classic, base), (Mzinga, base), (Classic, all)];
        let choose = |game_type: &str, wanted| {
            let is_shipped =
                |set: &FeatureSet, made_for| shipped.contains(&(set.clone(), made_for));
            choose(game_type.parse().unwrap(), &wanted, is_shipped)
        };
        assert_eq!(choose("Base", Network), Some((Mzinga, base)));
        assert_eq!(choose("Base", Classic), Some((Classic, base)));
        assert_eq!(choose("Base+M", Network), Some((Classic, all)));
    }

    #[test]
    fn every_file_of_the_folder_is_shipped_under_the_name_of_what_it_holds() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/", env!("SHIPPED_MODELS"));
        let entries = std::fs::read_dir(folder).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension() == Some("json".as_ref())) {
            let text = std::fs::read_to_string(path).unwrap();
            let file = ModelFile::parse(&text).unwrap();
            assert!(shipped(&file.model.set(), file.game_type.unwrap()) == Some(&text));
        }
    }

    #[test]
    fn the_champion_of_every_game_type_is_a_network() {
        for game_type in GameType::ALL {
            assert!(
                Model::load("Champion", game_type)
                    .unwrap()
                    .network
                    .is_some()
            );
        }
    }
}
