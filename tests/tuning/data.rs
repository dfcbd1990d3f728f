//! The database: backups, retention, deletion, and files that must be refused.

use std::fs;

use serde_json::json;

use crate::{
    rig::{DATABASE, Folder, tiny},
    support::wait_for,
};

#[test]
fn a_backup_of_a_live_server_restores_to_a_run_that_goes_on() {
    let (folder, restored) = (Folder::new(json!({})), Folder::new(json!({})));
    let server = folder.serve();
    server.post("runs", tiny(json!({})));
    server.reach_generation(1, 2);
    folder.succeed("backup --out copy.db");
    folder.succeed("backup --out copy.db");
    assert!(
        folder
            .refusal(&format!("backup --out {DATABASE}"))
            .contains("data folder")
    );
    server.stop();

    restored.write(DATABASE, fs::read(folder.path("copy.db")).unwrap());
    restored.assert_sound();
    let generation = restored.number("SELECT generation FROM runs") as u64;
    assert!(generation >= 2);
    restored.serve().reach_generation(1, generation + 2);
}

#[test]
fn a_backup_of_nothing_is_an_error() {
    let folder = Folder::new(json!({}));
    assert!(
        folder
            .refusal("backup --out copy.db")
            .contains("no database")
    );
    assert!(!folder.path("copy.db").exists());
}

#[test]
fn a_newer_or_damaged_database_is_refused_untouched() {
    let folder = Folder::new(json!({"generations": 2}));
    folder.succeed("tune run.toml");
    let sound = fs::read(folder.path(DATABASE)).unwrap();
    folder.sql("UPDATE _sqlx_migrations SET version = version + 1000");
    let newer = fs::read(folder.path(DATABASE)).unwrap();
    let page = folder.number("SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'games'");
    let mut scribbled = sound.clone();
    scribbled[page as usize * 4096..][..4096].fill(0x55);

    for (bytes, cause) in [
        (&newer[..], "newer hivetune"),
        (&scribbled, "damaged"),
        (&sound[..sound.len() / 2], "damaged"),
        (b"Dear diary, this is not a database.", "damaged"),
        (b"", "damaged"),
    ] {
        let folder = Folder::new(json!({}));
        folder.write(DATABASE, bytes);
        for command in ["serve", "backup --out copy.db"] {
            let refusal = folder.refusal(command);
            assert!(
                refusal.contains(cause) && refusal.contains(DATABASE),
                "{refusal}"
            );
            assert!(fs::read(folder.path(DATABASE)).unwrap() == bytes);
        }
        assert!(!folder.path("copy.db").exists());
    }
}

/// The fixture is a backup of `tune fixtures/schema-1.toml`, made by the first release.
/// It must never be made again.
#[test]
fn a_database_of_the_first_schema_opens_and_its_run_can_be_extended() {
    let folder = Folder::new(json!({}));
    folder.write(DATABASE, include_bytes!("fixtures/schema-1.db"));
    let server = folder.serve();
    assert_eq!(
        server.get("runs/1/champion")["provenance"]["run"],
        "schema 1"
    );
    server.post("runs/1/extend", json!({"generations": 2}));
    let run = server.run_when(1, |run| run["state"] != "running");
    assert_eq!(
        (&run["state"], &run["generation"]),
        (&json!("finished"), &json!(5)),
        "{run}"
    );
    server.stop();
    folder.assert_sound();
}

/// The fixture is a backup of `tune fixtures/schema-2.toml`, made by version 0.1.0.
/// It must never be made again.
#[test]
fn a_database_of_the_second_schema_is_read_unchanged_and_its_tune_command_goes_on() {
    let folder = Folder::new(json!({}));
    folder.write(DATABASE, include_bytes!("fixtures/schema-2.db"));
    // That version had no schedule, and its run files have to say so now.
    let run_file = concat!("auto = []\n", include_str!("fixtures/schema-2.toml"));
    folder.write("run.toml", run_file);
    folder.succeed("export --out old.json");
    folder.succeed("fit --run 1 --out fitted.json");
    assert_eq!(
        folder.number("SELECT max(version) FROM _sqlx_migrations"),
        2.0
    );
    // As if later contests had been deleted with their run.
    folder.sql("UPDATE sqlite_sequence SET seq = 500 WHERE name = 'contests'");
    let contests =
        "SELECT concat_ws(' ', id, kind, a_id, games, p4) FROM contests WHERE id < 500 ORDER BY id";
    let before = folder.sql(contests);

    folder.succeed("tune run.toml");
    assert_eq!(folder.json("champion.json"), folder.json("old.json"));
    folder.succeed("tune run.toml --generations 8");
    assert_eq!(
        folder.sql("SELECT concat(id, ' ', generation) FROM runs"),
        ["1 8"]
    );
    assert_eq!(folder.sql(contests), before);
    // It keeps the settings that were defaults when it began, and gets no schedule.
    assert_eq!(
        folder.sql("SELECT DISTINCT concat(wins + draws + losses) FROM ratings WHERE rank NOTNULL"),
        ["4"]
    );
    assert_eq!(folder.sql("SELECT config -> 'auto' FROM runs"), ["[]"]);
    assert!(folder.number("SELECT count(*) FROM individuals WHERE origin = 'fit'") > 0.0);
    folder.assert_sound();
}

#[test]
fn retention_drops_old_moves_and_nothing_else() {
    let [all, few] = [json!({}), json!({"keep_moves": 2})].map(|mut config| {
        config["fit"] = json!({"every": 0});
        let folder = Folder::new(config);
        folder.succeed("tune run.toml --generations 5");
        folder
    });
    let with_moves = "SELECT DISTINCT concat(generation) FROM moves JOIN contests
                      ON id = game_id >> 21 WHERE kind IN ('tournament', 'challenge')";
    assert_eq!(few.sql(with_moves), ["3", "4", "5"]);
    assert_eq!(few.json("champion.json"), all.json("champion.json"));
    for rows in [
        "games",
        "ratings",
        "moves JOIN contests ON id = game_id >> 21 AND kind = 'proof'",
    ] {
        let count = format!("SELECT count(*) FROM {rows}");
        assert_eq!(few.number(&count), all.number(&count));
    }
}

#[test]
fn a_deleted_run_leaves_no_row_and_its_clone_plays_the_same_games() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    server.post(
        "runs",
        tiny(json!({"generations": 2, "openings": {"build": 30}})),
    );
    let original = server.run_when(1, |run| run["state"] == "finished");
    let weights = server.get("runs/1/champion")["weights"].clone();
    server.post("runs/1/clone", json!({}));
    let played = server.post("matches", json!({"a": 1, "b": 2, "pairs": 1000}));
    ureq::delete(format!("{}/api/runs/1", server.url))
        .call()
        .unwrap();

    ureq::delete(format!("{}/api/matches/{}", server.url, played["id"]))
        .call()
        .unwrap();

    let clone = server.run_when(2, |run| run["state"] == "finished");
    assert_eq!(clone["games"], original["games"]);
    assert_eq!(server.get("runs/2/champion")["weights"], weights);
    wait_for("the purge", || {
        (folder.number("SELECT count(*) FROM purges") == 0.0).then_some(())
    });
    let tables = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
                  WHERE t.type = 'table' AND c.name = 'run_id'";
    for table in folder.sql(tables) {
        let rows = format!("SELECT count(*) FROM {table} WHERE run_id <= 1");
        assert_eq!(folder.number(&rows), 0.0, "{table}");
    }
    assert_eq!(
        folder.number("SELECT count(*) FROM moves"),
        clone["games"].as_f64().unwrap()
    );
    assert!(!folder.path("hivetune-data/champions/run-1.json").exists());
}

#[test]
fn a_match_between_individuals_survives_a_kill() {
    let folder = Folder::new(json!({"generations": 1}));
    folder.succeed("tune run.toml");
    let games = folder.number("SELECT games FROM runs");
    let idle = folder.start(&mut folder.command("serve --workers 0"));
    let config = json!({"a": 4, "b": 1, "pairs": 6, "search": {"depth": 1}});
    let path = format!("matches/{}", idle.post("matches", config)["id"]);
    drop(idle);

    let server = folder.serve();
    wait_for("the match", || {
        (server.get(&path)["state"] == "finished").then_some(())
    });
    assert_eq!(server.get(&path)["games"], 12);
    assert_eq!(folder.number("SELECT games FROM runs"), games);
}
