//! What may befall a server that is left alone, or its data folder.

use std::{fs, io::Read, net::TcpStream, os::unix::process::CommandExt};

use serde_json::{Value, json};

use crate::{
    rig::{DATABASE, Folder, Server, tiny},
    support::{stdout, wait_for},
};

fn health(server: &Server) -> Result<(), ureq::Error> {
    ureq::get(format!("{}/healthz", server.url))
        .call()
        .map(drop)
}

#[test]
fn no_output_replaces_a_file_of_a_data_folder() {
    let folder = Folder::new(json!({"generations": 1}));
    folder.succeed("tune run.toml");
    std::os::unix::fs::symlink(DATABASE, folder.path("link.db")).unwrap();
    let champion = "hivetune-data/champions/run-1.json";
    let read = || [DATABASE, champion].map(|name| fs::read(folder.path(name)).unwrap());
    let before = read();
    for command in [
        "export games --out",
        "export --format csv --out",
        "backup --out",
        "match hand random --pairs 1 --save",
        "book build --size 5 --out",
    ] {
        for path in [
            DATABASE,
            champion,
            "link.db",
            "hivetune-data/hivetune.db-journal",
            "hivetune-data/HIVETUNE.lock",
            "new/../hivetune-data/hivetune.db",
        ] {
            let refusal = folder.refusal(&format!("{command} {path}"));
            assert!(
                refusal.contains("data folder"),
                "{command} {path}: {refusal}"
            );
        }
    }
    assert!(read() == before);
    folder.succeed("export --out hivetune-data/mine.json");
    for _ in 0..2 {
        folder.succeed("backup --out backups/hivetune.db");
    }
}

#[test]
fn a_run_waits_while_its_data_folder_is_gone_and_the_health_check_fails() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    server.post("runs", tiny(json!({})));
    server.reach_generation(1, 1);
    fs::rename(folder.path("hivetune-data"), folder.path("elsewhere")).unwrap();
    assert!(matches!(health(&server), Err(ureq::Error::StatusCode(503))));
    wait_for("the pause", || {
        server.log().contains("has been removed").then_some(())
    });
    wait_for("the workers to rest", || {
        (server.get("status")["playing_pairs"] == 0).then_some(())
    });

    // A champion's file that was being written at that moment may have made the folder again.
    let _ = fs::remove_dir_all(folder.path("hivetune-data"));
    fs::rename(folder.path("elsewhere"), folder.path("hivetune-data")).unwrap();
    health(&server).unwrap();
    let generation = server.get("runs/1")["generation"].as_u64().unwrap();
    server.reach_generation(1, generation + 2);
    server.stop();
    folder.assert_sound();
}

#[test]
fn tune_finds_its_run_after_a_rename_and_lifts_a_keep_moves_that_was_taken_out() {
    let folder = Folder::new(json!({"generations": 1, "keep_moves": 1, "fit": {"every": 0}}));
    folder.succeed("tune run.toml");
    let server = folder.serve();
    folder.succeed(&format!("runs --server {} rename 1 better", server.url));
    server.stop();
    folder.configure(json!({"generations": 5, "fit": {"every": 0}}));
    folder.succeed("tune run.toml");
    assert_eq!(
        folder.sql("SELECT concat(name, ' ', generation) FROM runs"),
        ["better 5"]
    );
    assert_eq!(
        folder.number("SELECT count(*) FROM moves"),
        folder.number("SELECT count(*) FROM games")
    );
}

#[test]
fn starts_of_the_most_different_sizes_give_a_checkpoint_and_exports_that_can_be_read() {
    for strategy in ["genetic", "cma_es", "spsa"] {
        for start in [["small.json", "large.json"], ["large.json", "small.json"]] {
            let folder = Folder::new(json!({"start": start, "evolution": {"strategy": strategy}}));
            for (name, size) in [("small.json", 1e-300), ("large.json", 1e100)] {
                let weights =
                    json!({"QueenBee.EnemyNeighborWeight": -size, "Spider.InPlayWeight": size});
                folder.write(name, json!({"weights": weights}).to_string());
            }
            folder.succeed("tune run.toml --generations 1");
            folder.succeed("tune run.toml --generations 2");
            for id in folder.sql("SELECT concat(id) FROM individuals WHERE generation = 2 LIMIT 4")
            {
                folder.succeed(&format!("export --individual {id} --out one.json"));
                folder.succeed("export --from one.json --out one.xml");
                folder.succeed("export --from one.xml --format csv");
            }
        }
    }
}

#[test]
fn more_idle_connections_than_the_server_has_files_lock_nobody_out() {
    let folder = Folder::new(json!({}));
    let mut command = folder.command("serve");
    let limit = libc::rlimit {
        rlim_cur: 128,
        rlim_max: 128,
    };
    // SAFETY: `setrlimit` may be called between a fork and an exec, and `limit` outlives the call.
    unsafe {
        command.pre_exec(move || match libc::setrlimit(libc::RLIMIT_NOFILE, &limit) {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        });
    }
    let server = folder.start(&mut command);
    let address = server.url.trim_start_matches("http://");
    let mut idle: Vec<_> = (0..140)
        .map(|_| TcpStream::connect(address).unwrap())
        .collect();
    server.post("runs", tiny(json!({"generations": 3})));
    server.run_when(1, |run| run["state"] == "finished");
    // The oldest was closed to make room, and the newest is closed for its silence.
    for connection in [0, 139] {
        assert_eq!(idle[connection].read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn a_run_or_a_match_after_whose_starts_the_server_keeps_dying_is_set_aside() {
    let folder = Folder::new(json!({}));
    let starts_are = |count: f64| {
        let counted = "SELECT total(starts) FROM fruitless_starts";
        wait_for("the starts", || {
            (folder.number(counted) == count).then_some(())
        });
    };
    let server = folder.serve();
    let endless = json!({"depth": 8});
    server.post("runs", json!({"search": endless}));
    let id = server.post(
        "matches",
        json!({"players": ["hand", "hand"], "search": endless}),
    )["id"]
        .clone();
    starts_are(2.0);
    server.stop();
    for start in 1..=5 {
        let _killed = folder.serve();
        starts_are(f64::from(2 * start));
    }

    let server = folder.serve();
    let run = server.run_when(1, |run| run["state"] == "failed");
    assert!(
        run["message"].as_str().unwrap().contains("set aside"),
        "{run}"
    );
    wait_for("the match", || {
        (server.get(&format!("matches/{id}"))["state"] == "failed").then_some(())
    });
    server.post("runs/1/resume", json!({}));
    starts_are(1.0);
    server.run_when(1, |run| run["activity"] == "tournament");
}

#[test]
fn slow_preparation_is_a_state_of_its_run_alone_and_can_be_cancelled() {
    let folder = Folder::new(json!({}));
    let server = folder.start(folder.command("serve --allow-engine").arg("sleep 600"));
    let slow_book = json!({"openings": {"build": 20000, "require": {"plies": 60}}});
    let mute_engine = json!({"proof": {"yardsticks": ["uhp:sleep 600 @timeout=600"]}});
    for (id, slow) in [(1, slow_book), (2, mute_engine)] {
        server.post("runs", slow);
        server.run_when(id, |run| run["activity"] == "preparing");
    }
    server.post("runs", tiny(json!({"generations": 1})));
    server.post("runs/1/pause", json!({}));
    server.run_when(3, |run| run["state"] == "finished");
    ureq::delete(format!("{}/api/runs/2", server.url))
        .call()
        .unwrap();
    server.stop();
}

#[test]
fn a_book_that_its_run_builds_gives_the_games_of_one_that_was_built_before() {
    let config = tiny(json!({"generations": 2, "openings": {"build": 30}}));
    let records = [false, true].map(|is_left_to_the_run| {
        let folder = Folder::new(json!({}));
        let server = folder.start(&mut folder.command("serve --workers 0"));
        server.post("runs", config.clone());
        wait_for("the book", || {
            (folder.number("SELECT count(*) FROM books") == 1.0).then_some(())
        });
        server.stop();
        if is_left_to_the_run {
            folder.sql("DELETE FROM books; UPDATE runs SET is_unprepared = 1");
        }
        folder.serve().run_when(1, |run| run["state"] == "finished");
        folder.record()
    });
    assert!(records[0] == records[1]);
}

/// A folder in the place of SQLite's shared index stands in for a disk that cannot take that
/// file. Permissions would not, since they do not bind root.
#[test]
fn a_folder_that_cannot_be_written_is_exported_and_backed_up_also_after_a_kill() {
    for was_killed in [false, true] {
        let folder = Folder::new(json!({}));
        let server = folder.serve();
        server.post("runs", tiny(json!({"generations": 1})));
        let games = server.run_when(1, |run| run["state"] == "finished")["games"].clone();
        if was_killed {
            drop(server)
        } else {
            server.stop()
        }
        let index = folder.path("hivetune-data/hivetune.db-shm");
        let _ = fs::remove_file(&index);
        fs::create_dir(index).unwrap();

        let exported = stdout(&folder.succeed("export games"));
        assert_eq!(games, exported.lines().count() - 1);
        folder.succeed("backup --out copy/hivetune.db");
        assert_eq!(
            stdout(&folder.succeed("export games --data copy")),
            exported
        );
    }
}

#[test]
fn an_error_does_not_echo_all_of_a_long_input() {
    let folder = Folder::new(json!({}));
    let long = "x".repeat(1_000_000);
    folder.write("run.toml", format!("{long} = 1"));
    let refusal = folder.refusal("tune run.toml");
    assert!(refusal.len() < 5000 && refusal.contains("expected one of"));

    let server = folder.serve();
    let config = ureq::Agent::config_builder().http_status_as_error(false);
    let agent = ureq::Agent::from(config.build());
    for (path, body, cause) in [
        ("runs", json!({&long: 1}), "expected one of"),
        ("matches", json!({"seed": long}), "must be a whole number"),
    ] {
        let reply = agent
            .post(format!("{}/api/{path}", server.url))
            .send_json(body);
        let error: Value = reply.unwrap().body_mut().read_json().unwrap();
        assert!(error.to_string().len() < 2000);
        assert!(error["error"].as_str().unwrap().contains(cause), "{error}");
    }
}
