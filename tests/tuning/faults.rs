//! Signals, panics, full disks and other servers.

use serde_json::json;

use crate::{
    rig::{Folder, tiny},
    support::wait_for,
};

#[test]
fn a_signal_ends_the_server_despite_long_games_and_open_streams_and_runs_go_on_later() {
    let folder = Folder::new(json!({}));
    let mut server = folder.serve();
    server.post("runs", tiny(json!({})));
    server.reach_generation(1, 1);
    server.post(
        "runs",
        tiny(json!({"search": {"depth": 8}, "max_plies": 500})),
    );
    let _stream = ureq::get(format!("{}/api/events", server.url))
        .call()
        .unwrap();
    let reported = server.get("runs/1")["games"].as_f64().unwrap();
    server.process.signal("INT");
    assert!(server.exit().success());
    assert!(folder.number("SELECT games FROM runs WHERE id = 1") >= reported);
    folder.assert_sound();

    let generation = folder.number("SELECT generation FROM runs WHERE id = 1") as u64;
    let server = folder.serve();
    server.post("runs/2/stop", json!({}));
    server.reach_generation(1, generation + 1);
    server.stop();
}

#[test]
fn a_second_signal_aborts_a_drain_that_is_stuck() {
    let folder = Folder::new(json!({}));
    let mut server = folder.serve();
    server.post("runs", tiny(json!({"search": {"depth": 8}})));
    server.run_when(1, |run| run["activity"] == "tournament");
    folder.holding("BEGIN IMMEDIATE", |_| {
        server.process.signal("TERM");
        wait_for("the drain", || {
            server.log().contains("stopping").then_some(())
        });
        server.process.signal("TERM");
        assert_eq!(server.exit().code(), Some(1));
    });
    folder.assert_sound();
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_a_game_fails_its_run_and_leaves_the_others_going() {
    let folder = Folder::new(json!({}));
    let mut command = folder.command("serve --workers 1");
    let server = folder.start(command.env("HIVETUNE_PANIC_AT_MAX_PLIES", "41"));
    server.post("runs", tiny(json!({})));
    server.post("runs", tiny(json!({"max_plies": 41, "generations": 1})));
    let failed = server.run_when(2, |run| run["state"] == "failed");
    let cause = failed["message"].as_str().unwrap();
    assert_eq!(cause, "a game panicked: HIVETUNE_PANIC_AT_MAX_PLIES is set");
    let generation = server.get("runs/1")["generation"].as_u64().unwrap();
    server.reach_generation(1, generation + 2);
    server.stop();

    let server = folder.serve();
    server.post("runs/2/resume", json!({}));
    server.run_when(2, |run| run["state"] == "finished");
}

/// A limit on the size of its files stands in for a full disk, which takes root to make.
#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_pauses_runs_until_there_is_room() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    let limit_files = |bytes| {
        let limit = libc::rlimit {
            rlim_cur: bytes,
            rlim_max: libc::RLIM_INFINITY,
        };
        let (pid, old) = (server.process.id() as i32, std::ptr::null_mut());
        // SAFETY: `limit` outlives the call, and the old limit may be a null pointer.
        assert_eq!(
            unsafe { libc::prlimit(pid, libc::RLIMIT_FSIZE, &limit, old) },
            0
        );
    };
    server.post("runs", tiny(json!({})));
    server.reach_generation(1, 1);
    limit_files(16_000);
    let paused = server.run_when(1, |run| run["state"] == "paused");
    assert!(
        paused["message"].as_str().unwrap().contains("is full"),
        "{paused}"
    );

    limit_files(libc::RLIM_INFINITY);
    let run = server.reach_generation(1, paused["generation"].as_u64().unwrap() + 3);
    assert_eq!(run["state"], "running");
    server.stop();
    folder.assert_sound();
}

#[test]
fn a_second_server_on_the_same_folder_is_refused() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    for command in ["serve", "tune run.toml"] {
        assert!(
            folder
                .refusal(command)
                .contains("another hivetune is using")
        );
    }
    server.post("runs", tiny(json!({})));
    server.reach_generation(1, 1);
}

#[test]
fn a_run_begun_by_an_engine_that_plays_differently_says_so_once() {
    let folder = Folder::new(json!({}));
    folder.succeed("tune run.toml --generations 1");
    folder.sql("UPDATE runs SET signature = signature + 1");
    for (generations, warns) in [(2, true), (3, false)] {
        let output = folder.succeed(&format!("tune run.toml --generations {generations}"));
        assert_eq!(
            crate::support::stderr(&output).contains("plays differently"),
            warns
        );
    }
    assert_eq!(
        folder.number("SELECT count(*) FROM events WHERE kind = 'warning'"),
        1.0
    );
}
