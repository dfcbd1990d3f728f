use std::{fs, time::Duration};

use super::*;
use crate::arena::Search;

fn spec(text: &str) -> PlayerSpec {
    text.parse().unwrap()
}

#[test]
fn an_engines_settings_are_told_from_its_command() {
    let text = "UHP:'my engine' uhp @@args @time=0.1 @Aggression=4 @timeout=2";
    let (engine, own_search) = PlayerSpec::of_engine(text).unwrap();
    assert_eq!(engine.command, ["my engine", "uhp", "@args"]);
    assert_eq!(engine.options, [("Aggression".to_owned(), "4".to_owned())]);
    assert_eq!(engine.timeout, Some(Duration::from_secs(2)));
    let tenth = Limit::Time(Duration::from_millis(100));
    assert_eq!(own_search.limit, Some(tenth));

    let again = spec(&format!("uhp:{engine}{own_search}"));
    assert_eq!(again.own_search, own_search);
    assert_eq!(again.source, Source::Engine(engine));
    assert_eq!(spec(text).name(), text);
    assert_eq!(spec("uhp:mine @name=new").name(), "new");
}

#[test]
fn values_reach_an_engine_by_its_placeholders_or_else_as_options() {
    let text = r"mine --all {params} -q{Q} {other} @env.A=x{Q} @each={name}={value} '@join=\n' @Q=2 @param.R=-0.5 @Fixed=1";
    let (engine, _) = PlayerSpec::of_engine(text).unwrap();
    let delivery = engine.deliver("");
    assert_eq!(
        delivery.arguments,
        ["--all", "R=-0.5\nQ=2", "-q2", "{other}"]
    );
    assert_eq!(delivery.env, [("A".to_owned(), "x2".to_owned())]);
    assert_eq!(engine.option_commands(), ["options set Fixed 1"]);
    assert_eq!(
        spec(&format!("uhp:{engine}")).source,
        Source::Engine(engine)
    );

    let text = "mine {params} '@each=--{name} {value}' '@join= ' @param.a=1 @param.b=2";
    let (engine, _) = PlayerSpec::of_engine(text).unwrap();
    assert_eq!(engine.shell_command(""), "mine --a 1 --b 2");
    let (engine, _) = PlayerSpec::of_engine("mine {a} @a=1 @param.b=2").unwrap();
    assert_eq!(engine.option_commands(), ["options set b 2"]);
}

#[test]
fn a_path_keeps_its_spaces_quotes_and_signs() {
    for path in [
        r"C:\Users\o'neil\my weights.json",
        "a @b.json",
        "me@home=1.json",
    ] {
        assert_eq!(spec(path).source, Source::Path(path.into()));
        for name in ["@name='new one'", "'@name=new one'"] {
            let player = spec(&format!("{path}  {name} @Depth=3 @quiescence=0"));
            assert_eq!(player.source, Source::Path(path.into()));
            assert_eq!(player.name(), "new one");
            assert_eq!(player.own_search.or(Search::STANDARD), Search::depth(3, 0));
        }
    }
    assert_eq!(spec("HAND @nodes=9").source, Source::BuiltIn);
    assert_eq!(spec("HAND @nodes=9").name(), "HAND @nodes=9");
    assert_eq!(spec("Run:3 @tc=1+0.1").source, Source::Run(3));
}

#[test]
fn mistakes_are_named() {
    for (text, expected) in [
        ("uhp:@depth=1", "a command must follow"),
        ("uhp:engine 'uhp", "quote"),
        ("uhp:engine @depth=0", "`@depth=0`: expected a depth"),
        ("uhp:engine @depth", "@NAME=VALUE"),
        ("uhp:engine @time=NaN", "expected seconds"),
        ("uhp:engine @nodes=100", "no node limit"),
        ("uhp:engine @depth=1 @time=1", "one @depth or @time"),
        ("uhp:engine '@Name=1\nexit'", "control character"),
        ("hand @depth=33", "from 1 to 32"),
        ("hand @quiescence=13", "from 0 to 12"),
        ("hand @tc=fast", "BASE+INCREMENT"),
        ("hand @Aggression=4", "weights take @depth"),
        ("hand @name=a b", "`@b`: expected @NAME=VALUE"),
        ("individual:x", "needs a number"),
        (" @depth=1", "empty"),
    ] {
        let error = text.parse::<PlayerSpec>().unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
    assert_eq!((MAX_DEPTH, MAX_QUIESCENCE), (32, 12));
}

#[test]
fn a_folder_or_a_pattern_names_its_files_with_the_same_settings() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b.json", "a.json", "c.xml", "notes.txt", "[x].csv"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let names = |pattern: &str| {
        let text = format!("{} @depth=1", folder.path().join(pattern).display());
        let start = folder.path().display().to_string().len() + 1;
        let players = spec(&text).expand().map_err(|error| error.to_string())?;
        let names = players
            .iter()
            .map(|player| player.name()[start..].replace(" @depth=1", "!"));
        Ok::<_, String>(names.collect::<String>())
    };
    assert_eq!(names("").unwrap(), "[x].csv!a.json!b.json!c.xml!");
    assert_eq!(names("*.json").unwrap(), "a.json!b.json!");
    assert_eq!(names("[x].csv").unwrap(), "[x].csv!");
    assert!(names("*.pgn").unwrap_err().contains("no file has a name"));
}
