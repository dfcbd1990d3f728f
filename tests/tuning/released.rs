//! Data folders that released versions wrote open whole, and their jobs go on.
//!
//! `fixtures/schema-8` was made by version 0.3.0 and must never be made again. Each of its run
//! files was given to `tune` and paused midway. `fixtures/endings.json` has what that version's
//! server made of the jobs that this one still plays in the same way.

use std::{fs, os::unix::fs::symlink, path::Path};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    rig::{DATABASE, Folder, Server},
    support::{BINARY, program, stderr, wait_for},
};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tuning/fixtures");
const FINISHED_MATCH: u32 = 45;
const PAUSED_MATCH: u32 = 46;

/// What run `ID` has tuned, without ids, which depend on the other jobs.
const TUNING_OF_RUN: &str = "
    SELECT concat_ws(' ', c.generation, c.kind, g.id % (1 << 21), w.name, b.name, outcome, g.plies)
    FROM games g JOIN contests c ON c.id = g.id >> 21
    JOIN individuals w ON w.id = white_id JOIN individuals b ON b.id = black_id
    WHERE c.run_id = ID AND c.kind IN ('tournament', 'challenge')
    UNION ALL SELECT concat_ws(' ', name, hex(weights)) FROM individuals WHERE run_id = ID
    ORDER BY 1";

/// The rows that no later game may change.
const STORED_ROWS: &str = "
    SELECT concat_ws(' ', id, white_id, black_id, outcome, plies, hex(moves), hex(scores))
        FROM games JOIN moves ON game_id = id
    UNION ALL SELECT concat_ws(' ', id, name, parents, hex(weights), network,
        iif(weights NOTNULL, player, player -> '$.engine.values')) FROM individuals
    UNION ALL SELECT concat_ws(' ', generation, individual_id, rank, quote(elo)) FROM ratings
    UNION ALL SELECT concat_ws(' ', id, kind, verdict, games, wins, losses) FROM contests
        WHERE state = 'finished' AND kind <> 'match'
    ORDER BY 1";

fn schema_8() -> Folder {
    let folder = Folder::new(json!({}));
    for file in fs::read_dir(Path::new(FIXTURES).join("schema-8")).unwrap() {
        let path = file.unwrap().path();
        let name = match path.file_name().unwrap().to_str().unwrap() {
            "hivetune.db" => DATABASE,
            name => name,
        };
        folder.write(name, fs::read(&path).unwrap());
    }
    symlink(BINARY, folder.path("hivetune")).unwrap();
    folder
}

/// `job` is its path in the API.
#[track_caller]
fn wait_until_finished(server: &Server, job: &str) -> Value {
    let ended = wait_for("the job to end", || {
        Some(server.get(job)).filter(|reply| reply["state"] != "running")
    });
    assert_eq!(ended["state"], "finished", "{job}: {}", server.log());
    ended
}

#[track_caller]
fn assert_ends_as_released(folder: &Folder, server: &Server, fixture: &str, job: &str) {
    let ended = wait_until_finished(server, job);
    let rows = match job.strip_prefix("runs/") {
        Some(id) => folder.sql(&TUNING_OF_RUN.replace("ID", id)),
        None => {
            let games = ureq::get(format!("{}/api/{job}/games?format=strings", server.url)).call();
            let games = games.unwrap().body_mut().read_to_string().unwrap();
            let strings = games.lines().filter(|line| !line.starts_with('#'));
            strings.map(str::to_owned).collect()
        }
    };
    let ending = json!({
        "rows": rows.len(),
        "champion": ended["champion"]["name"],
        "sha256": hex::encode(Sha256::digest(rows.join("\n"))),
    });
    let endings: Value = serde_json::from_str(include_str!("fixtures/endings.json")).unwrap();
    assert_eq!(ending, endings[fixture][job], "{fixture} {job}");
}

fn assert_goes_on_as_released(job: &str) {
    let folder = schema_8();
    // The run file and the feature file are not needed again.
    fs::remove_file(folder.path("terms.toml")).unwrap();
    let stored = folder.sql(STORED_ROWS);
    let server = folder.serve();
    assert_eq!(server.get(job)["state"], "paused");
    server.post(&format!("{job}/resume"), json!({}));
    assert_ends_as_released(&folder, &server, "schema-8", job);
    assert_keeps(&folder, &stored);
}

#[track_caller]
fn assert_keeps(folder: &Folder, stored: &[String]) {
    let rows = folder.sql(STORED_ROWS);
    let lost = stored.iter().find(|row| !rows.contains(row));
    assert_eq!(lost, None);
}

/// The run keeps all that it had, and reaches its last generation alike on any workers.
fn assert_goes_on(paused: impl Fn() -> Folder, run: &str, generations: u32) {
    let [alone, together] = [1, 3].map(|workers| {
        let folder = paused();
        let stored = folder.sql(STORED_ROWS);
        let server = folder.start(&mut folder.command(&format!("serve --workers {workers}")));
        assert_eq!(server.get(run)["state"], "paused");
        server.post(&format!("{run}/resume"), json!({}));
        assert_eq!(wait_until_finished(&server, run)["generation"], generations);
        assert_keeps(&folder, &stored);
        folder.record()
    });
    assert!(alone == together);
}

#[test]
fn a_paused_linear_run_goes_on_as_released() {
    assert_goes_on_as_released("runs/1");
}

#[test]
fn a_paused_network_run_goes_on() {
    assert_goes_on(schema_8, "runs/2", 6);
}

#[test]
fn a_paused_run_of_a_feature_file_goes_on_as_released() {
    assert_goes_on_as_released("runs/3");
}

#[test]
fn a_paused_margins_run_goes_on() {
    assert_goes_on(schema_8, "runs/4", 6);
}

#[test]
fn a_paused_engine_run_goes_on() {
    if program("python3").is_some() {
        assert_goes_on(schema_8, "runs/5", 3);
    }
}

#[test]
fn a_paused_match_goes_on_as_released() {
    assert_goes_on_as_released(&format!("matches/{PAUSED_MATCH}"));
}

#[test]
fn the_commands_that_began_the_jobs_find_them_again() {
    if program("python3").is_none() {
        return;
    }
    let folder = schema_8();
    let conditions = "--game-type Base --depth 1 --max-plies 40 --data hivetune-data --json";
    let mut finished = folder.command(&format!("match --pairs 2 {conditions} hand"));
    let finished = finished
        .arg("uhp:python3 -IS engine.py A:3,B:1")
        .output()
        .unwrap();
    assert!(
        stderr(&finished).contains("finished already"),
        "{}",
        stderr(&finished)
    );
    folder.succeed(&format!(
        "match individual:57 run:3 random --book book.txt --pairs 20 {conditions}"
    ));
    for name in ["linear", "network", "features", "margins", "engine"] {
        folder.succeed(&format!("tune {name}.toml --out {name}"));
    }
    assert_eq!(
        folder.sql("SELECT state FROM runs UNION ALL SELECT state FROM matches"),
        ["finished"; 7]
    );
}

#[test]
fn every_page_and_game_of_schema_8_opens_and_deleting_its_jobs_leaves_no_row() {
    let folder = schema_8();
    let stored_games = folder.number("SELECT count(*) FROM games");
    let server = folder.serve();
    let runs = (1..=5).map(|id| format!("runs/{id}"));
    let matches = [FINISHED_MATCH, PAUSED_MATCH].map(|id| format!("matches/{id}"));
    assert_ends_as_released(&folder, &server, "schema-8", &matches[0]);
    let jobs: Vec<String> = runs.chain(matches).collect();
    let mut games = 0.0;
    // Each job is read after the ones before it have been purged.
    for job in &jobs {
        if job.starts_with("runs") {
            for page in ["champion", "contests", "generations", "ladder", "log"] {
                server.get(&format!("{job}/{page}"));
            }
            for individual in server
                .get(&format!("{job}/individuals"))
                .as_array()
                .unwrap()
            {
                server.get(&format!("individuals/{}", individual["id"]));
            }
        }
        let listed = server.get(&format!("{job}/games?limit=200"));
        games += listed.as_array().unwrap().len() as f64;
        for game in listed.as_array().unwrap().iter().step_by(5) {
            server.get(&format!("games/{}", game["id"]));
        }
        ureq::delete(format!("{}/api/{job}", server.url))
            .call()
            .unwrap();
        wait_for("the purge", || {
            (folder.number("SELECT count(*) FROM purges") == 0.0).then_some(())
        });
    }
    assert_eq!(games, stored_games);
    let tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%sql%'";
    for table in folder.sql(tables) {
        assert_eq!(
            folder.number(&format!("SELECT count(*) FROM {table}")),
            0.0,
            "{table}"
        );
    }
}

#[test]
fn a_command_that_only_reads_migrates_a_copy_and_removes_it() {
    let folder = schema_8();
    let before = fs::read(folder.path(DATABASE)).unwrap();
    fs::create_dir(folder.path("scratch")).unwrap();
    let mut export = folder.command("export --run 2 --out old.json");
    let exported = export
        .env("TMPDIR", folder.path("scratch"))
        .output()
        .unwrap();
    assert!(exported.status.success(), "{}", stderr(&exported));
    assert!(fs::read(folder.path(DATABASE)).unwrap() == before);
    assert_eq!(fs::read_dir(folder.path("scratch")).unwrap().count(), 0);
    assert_eq!(
        folder.json("old.json"),
        folder.serve().get("runs/2/champion")
    );
}

#[test]
fn an_engine_run_keeps_the_parameters_that_its_values_were_read_as() {
    let folder = schema_8();
    // Version 0.3.0 took the last word before a number for its name.
    folder.sql(
        "UPDATE runs SET config = json_set(config, '$.engine.values', 'name,value\nfirst A,1\nthen B,3')
         WHERE id = 5",
    );
    let report = folder.serve().get("runs/5/parameters");
    let parameters = report["parameters"].as_array().unwrap().iter();
    let starts: Vec<_> = parameters
        .map(|one| format!("{}={}", one["name"], one["start"]))
        .collect();
    assert_eq!(starts, [r#""A"=1.0"#, r#""B"=3.0"#]);
}

/// As if version 0.1.0 had been paused in the last challenge and the final proof of a longer run.
const REOPEN: &str = "
    UPDATE runs SET state = 'paused', config = json_set(config, '$.generations', 8);
    UPDATE contests SET state = 'running', verdict = NULL, planned_pairs = planned_pairs + 2
    WHERE id IN (7, 8)";

#[test]
fn a_paused_run_of_schema_2_goes_on() {
    let paused = || {
        let folder = Folder::new(json!({}));
        folder.write(DATABASE, include_bytes!("fixtures/schema-2.db"));
        folder.sql(REOPEN);
        let games = "SELECT concat_ws(' ', id, outcome, hex(moves))
                     FROM games JOIN moves ON game_id = id";
        let before_migration = folder.sql(games);
        folder.serve().stop();
        assert_eq!(folder.sql(games), before_migration);
        folder
    };
    assert_goes_on(paused, "runs/1", 8);
}

#[test]
fn a_match_of_schema_2_goes_on_as_released() {
    let folder = Folder::new(json!({}));
    folder.write(DATABASE, include_bytes!("fixtures/schema-2-matches.db"));
    assert_ends_as_released(&folder, &folder.serve(), "schema-2-matches", "matches/8");
}

#[test]
fn a_timed_run_of_schema_2_keeps_its_exact_search_and_its_engine_its_own_limit() {
    let folder = Folder::new(json!({}));
    folder.write(DATABASE, include_bytes!("fixtures/schema-2.db"));
    folder.sql(
        r#"UPDATE runs SET config = json_set(config, '$.proof.search.depth', NULL, '$.proof.search.time', 1.5);
           INSERT INTO individuals (run_id, generation, role, name, parents, player) VALUES (1, 0, 'yardstick',
               'old', '[]', '{"engine":{"command":["old"],"options":[],"timeout":null,"limit":{"depth":3}}}')"#,
    );
    let server = folder.serve();
    assert_eq!(
        server.get("runs/1")["proof_search"],
        "1.5 s a move, quiescence 2, exact"
    );
    assert_eq!(
        folder.sql("SELECT config -> 'search' FROM contests WHERE kind = 'final'"),
        [r#"{"limit":{"time":{"secs":1,"nanos":500000000}},"quiescence":2,"kind":"exact"}"#]
    );
    let run_file = ureq::get(format!("{}/api/runs/1/config", server.url)).call();
    assert!(run_file.is_ok());
    assert_eq!(
        folder.sql("SELECT search FROM individuals WHERE name = 'old'"),
        [r#"{"limit":{"depth":3}}"#]
    );
}
