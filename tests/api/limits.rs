//! Extending a run, and the commands that wait for one.

use serde_json::{Value, json};

use crate::{
    server::{Server, rows, tiny_run},
    support::stderr,
};

fn limits(run: &Value) -> Vec<(&str, f64)> {
    let limits = rows(&run["limits"]).iter();
    limits
        .map(|limit| {
            (
                limit["key"].as_str().unwrap(),
                limit["limit"].as_f64().unwrap(),
            )
        })
        .collect()
}

#[test]
fn an_extension_keeps_the_limits_that_the_run_has_not_reached() {
    let server = Server::after(json!({"generations": 1, "stop": {"minutes": 90, "plateau": 40}}));
    server
        .post("/api/runs/1/extend", json!({"generations": 1}))
        .ok();
    let run = server.finished("/api/runs/1");
    assert_eq!(run["generation"], 2);
    assert_eq!(
        limits(&run),
        [("generations", 2.0), ("minutes", 90.0), ("plateau", 40.0)]
    );
}

#[test]
fn a_run_at_its_limit_of_games_goes_on_and_a_lifted_limit_is_named() {
    let server = Server::after(json!({"generations": 50, "stop": {"games": 1}}));
    let first = server.json("/api/runs/1");
    server.post("/api/runs/1/extend", json!({"games": 30})).ok();
    let second = server.finished("/api/runs/1");
    assert!(second["generation"].as_u64() > first["generation"].as_u64());
    let games = first["games"].as_f64().unwrap() + 30.0;
    assert_eq!(limits(&second), [("generations", 50.0), ("games", games)]);

    let extended = server.output("runs extend latest 2");
    assert!(stderr(&extended).contains(&format!("{games} games, so that limit is lifted")));
    let third: Value = serde_json::from_str(&server.stdout("runs wait latest --json")).unwrap();
    assert_eq!(
        third["generation"],
        second["generation"].as_u64().unwrap() + 2
    );
}

#[test]
fn a_run_with_only_a_time_limit_is_given_more_minutes() {
    let server = Server::idle();
    let config = tiny_run(json!({"generations": null, "stop": {"minutes": 90}}));
    server.post("/api/runs", config).ok();
    assert!(
        server
            .stdout("runs extend 1 --minutes 30")
            .contains("120 minutes")
    );
    let extend = |body| server.post("/api/runs/1/extend", body);
    extend(json!({"generations": 5})).refused(409, None, "no limit of generations");
    extend(json!({"minutes": -1})).refused(422, Some("minutes"), "above 0");
    extend(json!({})).refused(422, Some("generations"), "missing");
    assert_eq!(limits(&server.json("/api/runs/1")), [("minutes", 120.0)]);
}

#[test]
fn a_run_s_speed_and_log_are_printed_and_waiting_for_a_stopped_run_fails() {
    let server = Server::start();
    assert!(stderr(&server.output("runs show latest")).contains("has no runs"));
    server
        .post("/api/runs", tiny_run(json!({"generations": 100_000})))
        .ok();
    let shown = crate::support::wait_for("an estimate", || {
        Some(server.stdout("runs show latest")).filter(|shown| shown.contains("time left"))
    });
    assert!(shown.contains("games a second"), "{shown}");

    server.stdout("runs stop latest");
    let waited = server.output("runs wait 1");
    assert_eq!(waited.status.code(), Some(1));
    assert!(stderr(&waited).contains("its state is stopped"));
    let log = server.stdout("runs log latest --kind state");
    let last_words = log.lines().map(|line| line.rsplit(' ').next().unwrap());
    assert_eq!(
        last_words.into_iter().collect::<Vec<_>>(),
        ["MESSAGE", "started", "stopped"]
    );
}
