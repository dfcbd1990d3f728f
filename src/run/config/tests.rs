use rand::RngExt;

use super::*;
use crate::{arena::Search, seed};

fn plan(toml: &str) -> Result<Plan, ConfigError> {
    Plan::new(RunConfig::from_toml(toml)?)
}

#[test]
fn a_bad_setting_is_refused_by_its_name() {
    for (toml, field, cause) in [
        ("generation = 3", "generation", "unknown field"),
        ("\n[search]\ndept = 2", "search.dept", "line 3"),
        ("seed = -1", "seed", "-1"),
        ("name = ' '", "name", "empty"),
        ("game_type = 'Base+X'", "game_type", "X"),
        ("share = 0", "share", "from 1 to 1000, not 0"),
        ("start = []", "start", "from 1"),
        ("start = ['hand', 'run:x']", "start[1]", "number"),
        ("start = [3]", "start[0]", "name or path"),
        ("search.depth = 9", "search.depth", "to 8"),
        ("search = {depth = 1, nodes = 5}", "search", "only one"),
        ("proof.search.time = nan", "proof.search.time", "NaN"),
        ("challenge.sprt = [5, 5]", "challenge.sprt", ""),
        ("stop.minutes = 0", "stop.minutes", "not 0"),
        ("evolution.population = 1001", "evolution.population", "000"),
        (
            "evolution.population = 1000\ntournament = {format = 'round_robin', pairs = 2}",
            "tournament.pairs",
            "limit",
        ),
        ("network.units = 20", "network.units", "one of [16"),
        ("auto = ['seed']", "auto[0]", "tournament.pairs"),
        (
            "features = 'network'\nweights.freeze = ['Spider.*']",
            "weights",
            "as a whole",
        ),
        ("openings.build = 20001", "openings.build", "to 20000"),
        ("evolution.mutation = inf", "evolution.mutation", "inf"),
        ("evolution.elites = 64", "evolution.elites", "to 63"),
        ("fit.lambda = 2", "fit.lambda", "0 to 1"),
        (
            "weights.tune = ['Spider.InPlay']",
            "weights.tune",
            "Spider.InPlayWeight",
        ),
        (
            "game_type = 'Base'\nweights.freeze = ['Pillbug.*']",
            "weights.freeze",
            "of Base",
        ),
        ("weights.freeze = ['*']", "weights", "no weight is left"),
        (
            "weights.bounds = {'*' = {low = 1}, 'Beetle*' = {high = 0}}",
            "weights.bounds",
            "Beetle",
        ),
        (
            "weights.bounds = {'*' = {low = nan}}",
            "weights.bounds.*.low",
            "finite",
        ),
        ("engine.command = 'x'", "engine.options", "from 1"),
        (
            "engine.options = [{name = 'A', start = 1, low = 0, high = 2}]",
            "engine.command",
            "name",
        ),
        (
            "engine = {command = 'x', options = [{name = 'A', start = 3, low = 0, high = 2}]}",
            "engine.options[0].start",
            "0 to 2",
        ),
        (
            "engine = {command = 'x', options = [{name = \"A\\nB\", start = 1, low = 0, high = 2}]}",
            "engine.options[0].name",
            "one word",
        ),
        (
            "engine = {command = 'x @a=1', options = [{name = 'A', start = 1, low = 0, high = 2}]}",
            "engine.options[0].name",
            "twice",
        ),
        ("name = ", "", "not TOML"),
        ("name = 2026-01-02", "name", "in quotes"),
        (
            "\nshare = 'all'",
            "share",
            "must be a whole number from 1 to 1000, not \"all\" (line 2)",
        ),
        ("search = 2", "search", "must be a table, not 2"),
        (
            "engine.options = [{name = 'A', step = true}]",
            "engine.options[0].step",
            "must be a number, not true",
        ),
    ] {
        let Err(error) = plan(toml) else {
            panic!("{toml} was accepted")
        };
        assert_eq!(error.field, field, "{toml}: {error}");
        assert!(error.message.contains(cause), "{toml}: {error}");
    }
}

#[test]
fn challenges_search_like_tournaments_and_proofs_do_not() {
    let plan = plan("[search]\nnodes = 500\nquiescence = 1\n[challenge.search]\nquiescence = 3");
    let plan = plan.unwrap();
    assert_eq!(plan.challenge_search.limit, plan.selection_search.limit);
    assert_eq!(plan.challenge_search.quiescence, 3);
    assert_eq!(plan.proof_search, Search::STANDARD);
}

#[test]
fn stored_settings_read_back_the_same() {
    let plan = plan("start = ['hand', {name = 'a', content = '{}'}]\nstop.minutes = 0.1").unwrap();
    let stored = RunConfig::from_json(plan.to_json().as_bytes()).unwrap();
    assert_eq!(stored, *plan);
}

#[test]
fn only_files_are_taken_relative_to_the_run_file() {
    let toml = "start = ['Hand', 'a.json', 'run:2']\nproof.yardsticks = ['uhp:x y', 'random']";
    let config = RunConfig::from_toml(toml).unwrap();
    let expected = RunConfig::from_toml(&toml.replace("a.json", "runs/a.json")).unwrap();
    assert_eq!(config.relative_to(Path::new("runs")), expected);
}

#[test]
fn the_manual_shows_every_key_with_its_default_and_its_range() {
    let manual = include_str!("../../../docs/run-file.md");
    // These tables repeat `[search]`.
    for key in keys::all()
        .iter()
        .filter(|key| !key.key.contains(".search."))
    {
        let start = format!("| `{}` |", key.key);
        let row = manual.lines().find(|line| line.starts_with(&start));
        let row = row.unwrap_or_else(|| panic!("docs/run-file.md lacks {start}"));
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        if !key.default.is_null() {
            assert_eq!(
                cells[2].replace([' ', '`'], ""),
                key.default.to_string(),
                "{row}"
            );
        }
        if let Some(range) = key.range() {
            let range = format!("{} to {}", range.start(), range.end());
            assert_eq!(cells[3].replace(',', ""), range, "{row}");
        }
    }
}

#[test]
fn every_run_file_that_is_shipped_is_valid() {
    for folder in ["examples", "weights/runs"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let files: Vec<_> = std::fs::read_dir(folder).unwrap().flatten().collect();
        assert!(files.len() >= 4);
        for file in files {
            if let Err(error) = plan(&std::fs::read_to_string(file.path()).unwrap()) {
                panic!("{}: {error}", file.path().display());
            }
        }
    }
}

#[test]
fn every_key_is_refused_just_outside_its_range() {
    let mut tried = 0;
    for key in keys::all() {
        let Some(range) = key.range() else { continue };
        for value in [range.start() - 1.0, range.end() + 1.0] {
            let error = plan(&format!("{} = {value}", key.key)).err();
            assert_eq!(error.expect(&key.key).field, key.key);
            tried += 1;
        }
    }
    assert!(tried > 60, "{tried}");
}

#[test]
fn random_run_files_read_back_from_toml_and_from_json() {
    for index in 0..200 {
        let random = &mut seed::stream(1, "run files", [index, 0]);
        let mut text = String::new();
        for key in keys::all() {
            let value = match (&key.choices, key.range()) {
                _ if random.random_bool(0.7) => continue,
                (Some(choices), _) => choices[random.random_range(0..choices.len())].to_string(),
                (_, Some(range)) if key.r#type == "integer" => {
                    random.random_range(range).round().to_string()
                }
                (_, Some(range)) => random.random_range(range).to_string(),
                _ => continue,
            };
            text += &format!("{} = {value}\n", key.key);
        }
        let config = RunConfig::from_toml(&text).unwrap();
        let from_toml = RunConfig::from_toml(&toml::to_string(&config).unwrap());
        assert_eq!(from_toml.unwrap(), config, "{text}");
        let from_json = RunConfig::from_json(config.to_json().as_bytes());
        assert_eq!(from_json.unwrap(), config, "{text}");
    }
}
