//! `hivetune run-file --engine`: a run file made from an engine's own list of options.

use anyhow::Context;

use crate::{
    arena::{AllowedEngines, GameRules, ListedOption, PlayerSpec},
    hive::GameType,
};

/// An option with such a word in its name sets resources or output, and not how the engine plays.
const NOT_FOR_TUNING: [&str; 13] = [
    "thread", "ponder", "hash", "size", "memory", "verbose", "report", "debug", "random", "seed",
    "log", "time", "level",
];
/// A wider range only says what the option's type can hold.
const WIDEST_RANGE: f64 = 1000.0;

pub fn run_file(command: &str) -> anyhow::Result<String> {
    let command = match command.split_once(':') {
        Some((scheme, _)) if scheme.eq_ignore_ascii_case("uhp") => command.to_owned(),
        _ => format!("uhp:{command}"),
    };
    let player: PlayerSpec = command.parse()?;
    let rules = GameRules {
        engines: AllowedEngines::Any,
        ..GameRules::new(GameType::BASE)
    };
    let agent = player.load(rules.game_type)?.agent;
    let engine = agent.engine().context("--engine needs a command")?;
    let introduction = engine.introduce(&rules, &|| false)?;
    let is_set = |name: &str| {
        engine
            .options
            .iter()
            .any(|option| option.0.eq_ignore_ascii_case(name))
    };
    let options = introduction
        .options
        .iter()
        .filter(|option| !is_set(&option.name));
    let lines: Vec<_> = options.map(line).collect();

    let mut text = format!(
        "# Tunes {}. Start it with `hivetune tune FILE`.\nname = {}\ngame_type = \"{}\"\n\
         stop.games = 4000\nsearch.depth = 2\n\n[engine]\ncommand = {}\n",
        introduction.build.id.unwrap_or_default(),
        quoted(engine.short_name()),
        introduction.game_type,
        quoted(&command),
    );
    if lines.iter().all(|line| line.starts_with('#')) {
        text += "# It lists no option to tune. Put {params} or {file} in the command, and paste its values:\n\
                 # values = \"queen:800,gates:2.5\"\n";
    }
    text += "options = [\n";
    text.extend(lines.iter().map(|line| format!("  {line}\n")));
    Ok(text + "]\n")
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// An entry of `engine.options`, or a comment that says why the option is left out.
fn line(option: &ListedOption) -> String {
    let name = option.name.replace(char::is_control, " ");
    let number = |text: &String| {
        let number = text.parse::<f64>().ok();
        number.filter(|number| number.is_finite())
    };
    let (start, range) = match option.kind.as_str() {
        "bool" => {
            let is_on = option.value.eq_ignore_ascii_case("true");
            (Some(f64::from(is_on)), vec![0.0, 1.0])
        }
        "int" | "double" => (
            number(&option.value),
            option.range.iter().filter_map(number).collect(),
        ),
        _ => (None, Vec::new()),
    };
    let Some(start) = start else {
        return format!("# {name} is no number; set it with @{name}=VALUE in the command.");
    };
    let mut keys = format!("name = {}, start = {start}", quoted(&name));
    if let [low, high] = range[..] {
        if low >= high {
            return format!("# {name} has only one value.");
        }
        for (key, bound) in [("low", low), ("high", high)] {
            if (bound - start).abs() <= WIDEST_RANGE.max(10.0 * start.abs()) {
                keys += &format!(", {key} = {bound}");
            }
        }
    }
    if option.kind != "double" {
        keys += ", step = 1";
    }
    let is_about = |word: &&str| {
        let capital = word[..1].to_ascii_uppercase() + &word[1..];
        name.contains(&capital) || name.split('_').any(|part| part.starts_with(word))
    };
    let mark = if NOT_FOR_TUNING.iter().any(is_about) {
        "# "
    } else {
        ""
    };
    format!("{mark}{{ {keys} }},")
}
