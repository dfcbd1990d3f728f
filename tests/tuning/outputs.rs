//! No command destroys a file that it reads, or one that cannot be made again.

use std::{
    fs::{self, File},
    io::Read,
    os::{
        fd::OwnedFd,
        unix::{
            fs::{PermissionsExt, symlink},
            net::UnixStream,
            process::ExitStatusExt,
        },
    },
    process::Stdio,
};

use serde_json::json;

use crate::{
    rig::Folder,
    support::{BINARY, Process, peak, program, stderr, stdout, wait_for},
};

const GAME: &str = include_str!("../files/samples/game.sgf");
const FEATURES: &str = include_str!("../../features/mzinga.toml");
const MATCH: &str = "--game-type Base --pairs 1 --depth 1";

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

fn names(folder: &Folder, start: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(|name| name.starts_with(start)).collect();
    names.sort();
    names
}

/// The start and the end block of a game type in a Mzinga config.
fn blocks(config: &str, game_type: &str) -> String {
    let (_, rest) = config
        .split_once(&format!("GameType=\"{game_type}\""))
        .unwrap();
    rest.split_once("</EndMetricWeights>").unwrap().0.to_owned()
}

#[test]
fn no_command_writes_to_its_own_input() {
    let folder = Folder::new(json!({}));
    folder.succeed("export --from hand --game-type Base --out w.json");
    folder.succeed("export --from hand --game-type Base --out many/w.json");
    folder.succeed("export --from hand --out w.csv");
    folder.write("t.csv", "a,result\n1,1\n-1,0\n");
    folder.write("games/g.sgf", GAME);
    folder.write("f.toml", FEATURES);
    folder.write("rules.toml", "");
    folder.write("book.txt", "Base;InProgress;Black[1];wS1\n");
    folder.write("w.h", "{params}\n");
    for (command, file) in [
        ("fit --table t.csv --out", "t.csv"),
        ("fit games --out", "games/g.sgf"),
        (
            "fit --selfplay --features f.toml --select 2 --out",
            "f.toml",
        ),
        ("records games/g.sgf --out", "games/g.sgf"),
        ("records games --out", "games/g.sgf"),
        ("match w.json hand --save", "w.json"),
        ("match many/*.json hand --save", "many/w.json"),
        ("match hand random --book book.txt --save", "book.txt"),
        ("selfplay t.csv --out", "t.csv"),
        ("selfplay --positions 5 --weights w.csv --out", "w.csv"),
        ("book build --rules rules.toml --out", "rules.toml"),
        ("book build --self-play w.json --out", "w.json"),
        ("book build --records games --out", "games/g.sgf"),
        ("export --from hand --template w.h --out", "w.h"),
        ("export --from w.json --out", "w.json"),
    ] {
        let before = read(&folder, file);
        let refusal = folder.refusal(&format!("{command} {file}"));
        assert!(
            refusal.contains("which this command reads"),
            "{command}: {refusal}"
        );
        assert_eq!(read(&folder, file), before, "{command}");
    }

    let engine = format!("uhp:'{BINARY}' uhp --weights=w.json");
    let mut command = folder.command("match hand --save w.json");
    let refusal = stderr(&command.arg(engine).output().unwrap());
    assert!(refusal.contains("which this command reads"), "{refusal}");
}

#[test]
fn an_input_is_known_by_any_spelling_of_its_path() {
    let folder = Folder::new(json!({}));
    folder.write("in/w.h", "{params}\n");
    symlink("in/w.h", folder.path("soft.h")).unwrap();
    symlink("in", folder.path("door")).unwrap();
    fs::hard_link(folder.path("in/w.h"), folder.path("hard.h")).unwrap();
    let absolute = folder.path("in/w.h").display().to_string();
    for out in [
        "./in//w.h",
        "new/../in/w.h",
        "soft.h",
        "door/w.h",
        "hard.h",
        &absolute,
    ] {
        let refusal = folder.refusal(&format!("export --from hand --template in/w.h --out {out}"));
        assert!(refusal.contains("it is in/w.h"), "{out}: {refusal}");
    }

    folder.write("g.sgf", GAME);
    let mut from_stdin = folder.command("records - --out g.sgf");
    from_stdin.stdin(File::open(folder.path("g.sgf")).unwrap());
    assert!(stderr(&from_stdin.output().unwrap()).contains("it is stdin"));
    let mut appending = folder.command("export --from hand --template in/w.h");
    appending.stdout(File::options().append(true).open(&absolute).unwrap());
    assert!(stderr(&appending.output().unwrap()).contains("it leads to in/w.h"));
    assert_eq!(read(&folder, "in/w.h"), "{params}\n");
    assert_eq!(read(&folder, "g.sgf"), GAME);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let folder = Folder::new(json!({}));
    folder.write("locked.csv", "mine");
    fs::set_permissions(folder.path("locked.csv"), fs::Permissions::from_mode(0o444)).unwrap();
    // Each would take hours.
    for command in [
        "fit --selfplay --games 500000 --out",
        "selfplay --positions 100000000 --out",
        "match hand champion --depth 4 --pairs 100000 --save",
        "book build --size 100000 --self-play champion --out",
    ] {
        for out in ["run.toml/out.csv", "locked.csv"] {
            let mut command = folder.command(&format!("{command} {out}"));
            let mut process = Process::spawn(command.stderr(Stdio::piped()));
            let status = wait_for("the refusal", || process.try_wait().unwrap());
            let refusal = std::io::read_to_string(process.stderr.take().unwrap()).unwrap();
            assert_eq!(status.code(), Some(1), "{refusal}");
            assert!(
                refusal.contains(&format!("cannot write {out}")),
                "{refusal}"
            );
        }
    }
    assert_eq!(read(&folder, "locked.csv"), "mine");
}

#[test]
fn a_signal_leaves_the_old_file_and_no_draft() {
    for (name, number) in [
        ("TERM", libc::SIGTERM),
        ("HUP", libc::SIGHUP),
        ("INT", libc::SIGINT),
    ] {
        let folder = Folder::new(json!({}));
        folder.write("games.txt", "whole");
        let mut command = folder.command("records - --out games.txt");
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, move || {
                libc::signal(number, libc::SIG_DFL);
                Ok(())
            });
        }
        let mut process = Process::spawn(command.stdin(Stdio::piped()));
        wait_for("the draft", || names(&folder, ".").pop());
        process.signal(name);
        let status = wait_for("the end", || process.try_wait().unwrap());
        assert_eq!(status.signal(), Some(number));
        assert_eq!(names(&folder, "."), [""; 0]);
        assert_eq!(read(&folder, "games.txt"), "whole");
    }
}

#[test]
fn an_interrupted_command_puts_its_part_beside_a_whole_file() {
    for (command, out, part) in [
        (
            "selfplay --positions 100000000 --depth 1 --weights hand --out",
            "p.csv",
            "p.part-1.csv",
        ),
        (
            "match hand random --depth 1 --pairs 100000 --save",
            "g.pgn",
            "g.part-1.pgn",
        ),
    ] {
        let folder = Folder::new(json!({}));
        folder.write(out, "whole");
        let mut command = folder.command(&format!("{command} {out} --game-type Base"));
        let mut process = Process::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_for("some of the work", || {
            let draft = folder.path(&names(&folder, ".").pop()?);
            (draft.metadata().ok()?.len() > 10_000).then_some(())
        });
        process.signal("TERM");
        assert!(!wait_for("the end", || process.try_wait().unwrap()).success());
        assert!(read(&folder, out) == "whole", "{out} has been replaced");
        assert!(read(&folder, part).len() > 10_000);
        assert_eq!(names(&folder, "."), [""; 0]);
    }
}

#[test]
fn stdout_may_be_a_socket() {
    let folder = Folder::new(json!({}));
    folder.write("g.sgf", GAME);
    for (command, expected) in [
        (
            "selfplay --positions 3 --depth 1 --weights hand --out -",
            "result",
        ),
        (
            "book build --size 2 --game-type Base --out -",
            "Base;InProgress",
        ),
        ("records g.sgf --out /dev/stdout", "Base"),
        ("export --from hand --out -", "weights"),
    ] {
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        let mut process = Process::spawn(
            folder
                .command(command)
                .stdout(OwnedFd::from(theirs))
                .stderr(Stdio::null()),
        );
        let mut text = String::new();
        ours.read_to_string(&mut text).unwrap();
        assert!(process.wait().unwrap().success(), "{command}");
        assert!(text.contains(expected), "{command}: {text}");
    }
    assert!(!folder.path("-").exists());
}

#[test]
fn a_champion_or_a_database_is_kept_when_another_command_takes_its_name() {
    let folder = Folder::new(json!({"generations": 2}));
    folder.succeed("tune run.toml");
    let champion = read(&folder, "champion.json");
    // The data folder can give this one again.
    folder.succeed("export --individual 2 --out champion.json");
    folder.succeed("export --out champion.json");
    assert_eq!(
        names(&folder, "champion."),
        ["champion.json", "champion.xml"]
    );

    let said = stderr(&folder.succeed(&format!("match hand random {MATCH} --save champion.json")));
    assert!(said.contains("kept as champion.old-1.json"), "{said}");
    assert_eq!(read(&folder, "champion.old-1.json"), champion);

    let refusal = folder.refusal("backup --out champion.old-1.json");
    assert!(refusal.contains("it holds a run's champion"), "{refusal}");
    folder.succeed("backup --out monday.db");
    let backup = fs::read(folder.path("monday.db")).unwrap();
    folder.succeed("export --out monday.db");
    assert_eq!(fs::read(folder.path("monday.old-1.db")).unwrap(), backup);
}

#[test]
fn tune_keeps_each_champion_that_is_not_its_own() {
    let folder = Folder::new(json!({}));
    folder.succeed("export --from champion --game-type Base --out champion.json");
    let network = read(&folder, "champion.json");
    let summary = stdout(&folder.succeed("tune run.toml --generations 2"));
    assert!(summary.contains("as ./champion.old-1.json"), "{summary}");
    assert_eq!(read(&folder, "champion.old-1.json"), network);

    let summary = stdout(&folder.succeed("tune run.toml --generations 6"));
    assert!(!summary.contains("Kept"), "{summary}");
    assert_eq!(names(&folder, "champion.").len(), 3);

    let mut edited = folder.json("champion.json");
    edited["weights"]["QueenBee.InPlayWeight"] = json!(7);
    folder.write("champion.json", edited.to_string());
    folder.succeed("tune run.toml --generations 6");
    assert_eq!(folder.json("champion.old-2.json"), edited);

    // Another data folder has a run of the same number, name and seed.
    let first = [
        read(&folder, "champion.json"),
        read(&folder, "champion.xml"),
    ];
    folder.configure(json!({"max_plies": 40}));
    folder.succeed("tune run.toml --generations 2 --data other");
    assert_eq!(
        [
            read(&folder, "champion.old-3.json"),
            read(&folder, "champion.old-1.xml")
        ],
        first
    );
}

#[test]
fn champion_xml_keeps_its_other_game_types_and_nothing_of_an_older_run() {
    let folder = Folder::new(json!({"generations": 2}));
    folder.succeed("tune run.toml --game-type Base+M");
    folder.succeed("tune run.toml --game-type Base+M --seed 2");
    let config = read(&folder, "champion.xml");
    assert!(!config.contains("\"run_id\":1"), "{config}");

    folder.succeed("tune run.toml");
    let base = blocks(&read(&folder, "champion.xml"), "Base");
    folder.succeed("tune run.toml --game-type Base+L");
    let merged = read(&folder, "champion.xml");
    assert_eq!(blocks(&merged, "Base+M"), blocks(&config, "Base+M"));
    assert_eq!(blocks(&merged, "Base"), base);
    assert!(blocks(&merged, "Base+L").contains("\"run_id\":4"));

    let summary = stdout(&folder.succeed("tune run.toml --features rich"));
    assert!(summary.contains("to ./champion.old-4.xml"), "{summary}");
    assert_eq!(read(&folder, "champion.old-4.xml"), merged);
    assert!(!folder.path("champion.xml").exists());
}

#[test]
fn tune_leaves_the_files_that_its_players_read() {
    let folder = Folder::new(json!({"generations": 1}));
    folder.succeed("tune run.toml");
    let config = read(&folder, "champion.xml");
    let engine = format!("uhp:'{BINARY}' uhp --weights champion.xml");
    folder.configure(json!({"generations": 1, "proof": {"yardsticks": [engine]}}));
    let refusal = folder.refusal("tune run.toml");
    assert!(refusal.contains("which this command reads"), "{refusal}");

    folder.configure(json!({"generations": 1, "features": "rich", "start": ["champion.xml"]}));
    let summary = stdout(&folder.succeed("tune run.toml"));
    assert!(summary.contains("it is this run's input"), "{summary}");
    assert_eq!(read(&folder, "champion.xml"), config);
}

#[test]
fn an_exported_command_names_a_file_with_the_tuned_values() {
    if program("python3").is_none() {
        return;
    }
    let folder = Folder::new(json!({"generations": 1}));
    peak::install(&folder.path(""));
    folder.write("peak.txt", "untuned");
    folder.write("champion-peak.txt", "another run's");
    folder.succeed("tune file.toml");
    assert_eq!(read(&folder, "champion-peak.old-1.txt"), "another run's");
    for source in ["", "--from champion.json"] {
        let command = stdout(&folder.succeed(&format!("export command {source}")));
        let file = shlex::split(&command).unwrap().pop().unwrap();
        assert_eq!(fs::read_to_string(file).unwrap(), "{other braces} 3 1\n");
    }
    assert_eq!(read(&folder, "peak.txt"), "untuned");

    folder.succeed("tune run.toml");
    assert!(!folder.path("champion-peak.txt").exists());
    assert_eq!(
        read(&folder, "champion-peak.old-2.txt"),
        "{other braces} 3 1\n"
    );
}

#[test]
fn export_takes_the_run_last_tuned() {
    let folder = Folder::new(json!({"generations": 1}));
    for (options, run) in [
        ("", 1),
        ("--seed 2", 2),
        ("", 1),
        ("--seed 2 --generations 2", 2),
    ] {
        folder.succeed(&format!("tune run.toml {options}"));
        folder.succeed("export --out exported.json");
        assert_eq!(folder.json("exported.json")["provenance"]["run_id"], run);
    }
}

#[test]
fn an_export_into_a_config_turns_the_null_window_off_unless_the_user_has_set_it() {
    let folder = Folder::new(json!({}));
    let export = |options: &str| {
        let config = format!("<MzingaEngine>\n<GameAI>\n{options}</GameAI>\n</MzingaEngine>\n");
        folder.write("config.xml", config);
        let said = stderr(&folder.succeed("export --from hand --out config.xml"));
        let config = read(&folder, "config.xml");
        assert_eq!(config.matches("<UseNullAspirationWindow>").count(), 1);
        (config, said)
    };
    let (config, said) = export("");
    assert!(
        config.contains("<UseNullAspirationWindow>False<"),
        "{config}"
    );
    assert!(
        said.contains("UseNullAspirationWindow is now False"),
        "{said}"
    );

    let (config, said) = export("<UseNullAspirationWindow>True</UseNullAspirationWindow>\n");
    assert!(
        config.contains("<UseNullAspirationWindow>True<"),
        "{config}"
    );
    assert!(
        said.contains("its own UseNullAspirationWindow is kept"),
        "{said}"
    );

    let (_, said) = export("<UseNullAspirationWindow>false</UseNullAspirationWindow>\n");
    assert!(!said.contains("UseNull"), "{said}");
}
