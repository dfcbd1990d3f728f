//! A player's file starts its command only if its user has tuned or trusted that command.

use std::fs;

use serde_json::{Value, json};

use crate::support::{BINARY, stderr, stdout};
use crate::{Folder, SHORT};

const RUN: &str = "
    game_type = 'Base'
    generations = 1
    max_plies = 20
    search = { depth = 1 }
    evolution.population = 2
    challenge.pairs = 1
    proof = { pairs = 0, final_pairs = 0 }
    openings.build = 0
";
const ENGINE: &str = "
    [engine]
    command = 'uhp:sh e.sh {file} net.bin @SearchKind=Exact'
    template = 'e.in'
    env = { STYLE = 'bold' }
    values = 'a:1'
";

/// With an engine that leaves the file `started`.
fn folder() -> Option<Folder> {
    let folder = Folder::new()?;
    install(&folder, "");
    Some(folder)
}

fn install(folder: &Folder, place: &str) {
    fs::create_dir_all(folder.path(place)).unwrap();
    let script = format!("touch started; exec '{BINARY}' uhp --weights hand\n");
    for (name, text) in [("e.sh", &*script), ("e.in", "{a}\n"), ("net.bin", "1")] {
        folder.write(&format!("{place}{name}"), text);
    }
}

fn strangers_file() -> Value {
    let engine = json!({"command": ["sh", "e.sh"], "options": [], "search": {}});
    json!({"format": 1, "options": {}, "player": "", "engine": engine})
}

fn match_of(file: &str) -> String {
    format!("match {file} hand --game-type Base {SHORT}")
}

/// Returns the message.
#[track_caller]
fn assert_refused(folder: &Folder, words: &str) -> String {
    let _ = fs::remove_file(folder.path("started"));
    let output = folder.run(words);
    let message = stderr(&output);
    assert_eq!(output.status.code(), Some(1), "{words}: {message}");
    assert!(message.contains("`hivetune trust "), "{words}: {message}");
    assert!(!folder.path("started").exists(), "{words}");
    message
}

#[test]
fn no_command_starts_a_strangers_file_until_it_is_trusted() {
    let Some(folder) = folder() else { return };
    let content = strangers_file().to_string();
    fs::create_dir(folder.path("theirs")).unwrap();
    folder.write("theirs/w.json", &content);
    let short = json!({"format": 1, "options": {}, "player": "uhp:sh e.sh \u{1b}[2K"});
    folder.write("short.json", &short.to_string());
    let with_yardstick = |player: &str| {
        let proof = format!("final_pairs = 0, yardsticks = [{player}]");
        RUN.replace("final_pairs = 0", &proof)
    };
    folder.write("named.toml", &with_yardstick("'theirs/w.json'"));
    let upload = format!("{{ name = 'w.json', content = '{content}' }}");
    folder.write("inline.toml", &with_yardstick(&upload));

    for words in [
        &match_of("theirs/w.json"),
        &match_of("theirs"),
        &match_of("'theirs/*.json @depth=1'"),
        "analyze --position Base --weights theirs/w.json",
        "book compare theirs/w.json hand",
        "tune named.toml --listen 127.0.0.1:0",
        "tune inline.toml --listen 127.0.0.1:0",
        "selfplay --positions 5 --weights theirs/w.json --out a.csv",
    ] {
        assert!(assert_refused(&folder, words).contains("sh e.sh"));
    }
    assert!(!assert_refused(&folder, &match_of("short.json")).contains('\u{1b}'));
    folder.succeed("export --from theirs/w.json --out copy.json");
    assert_refused(&folder, &match_of("copy.json"));
    assert!(stderr(&folder.run("trust theirs/w.json e.sh")).contains("e.sh is not JSON"));
    assert_refused(&folder, &match_of("theirs/w.json"));

    let said = stdout(&folder.succeed("trust theirs/w.json"));
    assert!(!folder.path("started").exists());
    folder.succeed(&match_of("theirs/w.json"));
    assert!(folder.path("started").exists());
    fs::remove_file(said.trim().rsplit_once("delete ").unwrap().1).unwrap();
    assert_refused(&folder, &match_of("theirs/w.json"));
}

#[test]
fn a_tuned_engine_is_trusted_with_any_values_and_with_no_other_change() {
    let Some(folder) = folder() else { return };
    folder.write("run.toml", &format!("{RUN}{ENGINE}"));
    folder.succeed("tune run.toml --listen 127.0.0.1:0 --workers 1");
    let champion: Value = serde_json::from_str(&folder.read("champion.json")).unwrap();
    let edit = |pointer: &str, value: Value| {
        let mut edited = champion.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        folder.write("edited.json", &edited.to_string());
        match_of("edited.json")
    };
    folder.succeed(&match_of("champion.json"));
    folder.succeed(&edit("/options/a", json!(7)));

    install(&folder, "theirs/");
    for (pointer, value) in [
        ("/engine/command/3", json!("other.bin")),
        ("/engine/setup/env/STYLE", json!("shy")),
        ("/engine/setup/directory", json!("theirs")),
        ("/engine/setup/template/text", json!("load x\n{a}\n")),
        ("/engine/setup/params/join", json!(";x;")),
        ("/options/SearchKind", json!("Auto")),
    ] {
        assert_refused(&folder, &edit(pointer, value));
    }
    let mut elsewhere = folder.command(&match_of("../champion.json"));
    let output = elsewhere.current_dir(folder.path("theirs")).output();
    assert!(stderr(&output.unwrap()).contains("in this folder"));
    assert!(!folder.path("theirs/started").exists());

    for (name, change) in [("net.bin", "its file net.bin"), ("e.sh", "its program")] {
        folder.write(name, &(folder.read(name) + "\n"));
        assert!(assert_refused(&folder, &match_of("champion.json")).contains(change));
        folder.succeed("trust champion.json");
    }
    folder.succeed(&match_of("champion.json"));
}

#[test]
fn a_run_goes_on_with_the_yardstick_that_it_began_with_and_starts_no_other() {
    let Some(folder) = folder() else { return };
    let mut yardstick = strangers_file();
    folder.write("w.json", &yardstick.to_string());
    let proof = "final_pairs = 0, yardsticks = ['w.json']";
    folder.write("run.toml", &RUN.replace("final_pairs = 0", proof));
    let tune = "tune run.toml --listen 127.0.0.1:0 --workers 1";
    folder.succeed("trust w.json");
    folder.succeed(tune);

    // An earlier version kept no records.
    fs::remove_dir_all(folder.path("state")).unwrap();
    let said = stderr(&folder.succeed(&format!("{tune} --generations 2")));
    assert!(said.contains("going on after generation 1"), "{said}");
    yardstick["engine"]["command"] = json!(["sh", "e.sh", "other"]);
    folder.write("w.json", &yardstick.to_string());
    assert_refused(&folder, tune);
}
