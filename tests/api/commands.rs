use std::fs;

use serde_json::Value;

use crate::{server::Server, support::stderr};

#[test]
fn the_runs_command_steers_a_server_and_sends_weights_files_along() {
    let server = Server::idle();
    server.stdout("export --from hand --game-type Base --out mine/start.json");
    let file = "name = 'night'\ngame_type = 'Base'\ngenerations = 5\nstart = ['start.json']\n[openings]\nbuild = 0\n";
    fs::write(server.path("mine/run.toml"), file).unwrap();
    assert!(server.stdout("runs create mine/run.toml").contains("night"));

    for (words, key, value) in [
        ("pause 1", "state", "\"paused\""),
        ("resume 1", "state", "\"running\""),
        ("extend 1 10", "generations", "15"),
        ("share 1 4", "share", "4"),
        ("rename 1 day", "name", "\"day\""),
        ("stop 1", "state", "\"stopped\""),
        ("clone 1 --seed 7", "seed", "7"),
        ("show 2", "id", "2"),
    ] {
        let run: Value =
            serde_json::from_str(&server.stdout(&format!("runs {words} --json"))).unwrap();
        assert_eq!(run[key].to_string(), value, "{words}");
    }
    server.stdout("runs delete 2");
    let list = server.stdout("runs list");
    let words: Vec<&str> = list
        .lines()
        .skip(1)
        .flat_map(str::split_whitespace)
        .collect();
    assert_eq!(words, ["1", "stopped", "0/15", "0", "0", "4", "-", "day"]);
    assert_eq!(server.stdout("runs health"), "ok\n");
}

#[test]
fn the_runs_command_reports_refusals_and_a_server_that_is_gone() {
    let mut server = Server::start();
    assert!(server.stdout("runs workers").contains("active"));
    let refused = server.output("runs pause 8");
    assert_eq!(
        (refused.status.code(), stderr(&refused).trim()),
        (Some(1), "error: there is no run 8")
    );

    server.process.kill().unwrap();
    server.process.wait().unwrap();
    let unanswered = server.output("runs health");
    assert_eq!(unanswered.status.code(), Some(1));
    assert!(stderr(&unanswered).contains("hivetune serve"));
}
