//! Who plays the games, and what befalls them, changes nothing in a run.

use serde_json::{Value, json};

use crate::rig::{Logged, Rig, run_file};
use crate::spy::Spy;
use crate::support::{free_port, stderr, wait_for};

const REPORTS: &str = "hivetune.*.reports";

#[test]
fn three_workers_find_the_same_champion_as_local_threads() {
    let Some(rig) = Rig::new() else { return };
    let _broker = rig.broker("--jetstream");
    let run = run_file(6);
    let mut workers = [(); 3].map(|()| rig.worker());
    let remote = rig.champion("remote", Logged::spawn(&mut rig.tune("remote", &run, 0)));
    let mixed = rig.champion("mixed", Logged::spawn(&mut rig.tune("mixed", &run, 1)));
    let local = rig.local_champion(&run);
    assert!(
        local["provenance"]["generation"].as_u64() > Some(0),
        "the run found nothing: {local}"
    );
    assert_eq!(remote, local);
    assert_eq!(mixed, local);

    workers[0].process.signal("TERM");
    assert_eq!(workers[0].exit_code(), Some(0));
}

#[test]
fn workers_fetch_a_network_that_is_larger_than_a_message_and_find_the_same_champion() {
    let Some(rig) = Rig::new() else { return };
    std::fs::write(rig.folder.path().join("small.conf"), "max_payload: 100000").unwrap();
    let _broker = rig.broker("--jetstream --config small.conf");
    let run = format!(
        "features = 'network'\nstart = ['champion']\n{}",
        run_file(2).replace("pairs = 30", "pairs = 6")
    );
    let _workers = [(); 2].map(|()| rig.worker());
    let remote = rig.champion("remote", Logged::spawn(&mut rig.tune("remote", &run, 0)));
    assert!(remote["network"]["data"].as_str().unwrap().len() > 200_000);
    assert!(remote == rig.local_champion(&run));
}

#[test]
fn a_worker_that_has_never_seen_a_feature_file_plays_by_it() {
    let Some(rig) = Rig::new() else { return };
    let _broker = rig.broker("--jetstream");
    let features = "[features]\nbase = 'mzinga'\n\
                    [[features.feature]]\nname = 'Held'\ncount = 'pieces'\nrequire = { locked = true }\n";
    let run = run_file(2).replace("pairs = 30", "pairs = 6") + features;
    let _worker = rig.worker();
    let remote = rig.champion("remote", Logged::spawn(&mut rig.tune("remote", &run, 0)));
    assert!(remote["weights"]["Held"].is_object(), "{remote}");
    assert_eq!(remote, rig.local_champion(&run));
}

#[test]
fn a_run_survives_the_loss_of_workers_the_broker_and_the_server() {
    let Some(rig) = Rig::new() else { return };
    let broker = rig.broker("--jetstream");
    let run = run_file(16);
    let mut spy = Spy::on(&rig, REPORTS);
    let mut server = Logged::spawn(&mut rig.tune("remote", &run, 0));

    let killed = rig.worker();
    spy.hear_news("holding", 5);
    drop(killed);

    let frozen = rig.worker();
    frozen.wait_to_say("admitted");
    Spy::on(&rig, REPORTS).hear_news("holding", 1);
    frozen.process.signal("STOP");
    let mut spy = Spy::on(&rig, REPORTS);
    let _steady = rig.worker();
    // These are more parcels than one generation has, so the frozen worker held nothing up.
    spy.hear_news("finished", 60);
    frozen.process.signal("CONT");

    drop(broker);
    server.wait_to_say("trying again");
    let _broker = rig.broker("--jetstream");
    Spy::on(&rig, REPORTS).hear_news("finished", 5);

    assert!(
        server.process.try_wait().unwrap().is_none(),
        "the run was too short"
    );
    drop(server);
    let server = Logged::spawn(&mut rig.tune("remote", &run, 0));
    assert_eq!(rig.champion("remote", server), rig.local_champion(&run));
}

#[test]
fn an_endless_game_is_abandoned_when_its_run_pauses_or_its_worker_stops() {
    let Some(rig) = Rig::new() else { return };
    let _broker = rig.broker("--jetstream");
    let mut spy = Spy::on(&rig, REPORTS);
    let server = Logged::spawn(&mut rig.command("serve --workers 0"));
    server.wait_to_say("listening on ");
    let log = server.log();
    let url = log
        .split("listening on ")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap();
    let post =
        |path: &str, body: Value| ureq::post(format!("{url}{path}")).send_json(body).unwrap();
    let get = |path: &str| {
        ureq::get(format!("{url}{path}"))
            .call()
            .unwrap()
            .into_body()
    };
    let listed = || get("/api/workers").read_json::<Value>().unwrap()[0].take();

    let mut worker = rig.worker();
    post("/api/runs", json!({"search": {"nodes": 10_000_000}}));
    // A parcel's second report is a sign of progress.
    spy.hear_news("holding", 2);
    post("/api/runs/1/pause", json!({}));
    post("/api/runs", json!({"search": {"depth": 1}}));
    let status = wait_for("the only thread to play the other run", || {
        Some(listed()).filter(|status| status["games"].as_u64() > Some(0))
    });
    assert_eq!(
        (&status["state"], &status["threads"]),
        (&json!("active"), &json!(1))
    );
    assert!(
        get("/metrics")
            .read_to_string()
            .unwrap()
            .contains(status["name"].as_str().unwrap())
    );

    post("/api/runs/2/stop", json!({}));
    post("/api/runs/1/resume", json!({}));
    Spy::on(&rig, REPORTS).hear_news("holding", 3);
    worker.process.signal("INT");
    assert_eq!(worker.exit_code(), Some(0));
    wait_for("the goodbye", || {
        (listed()["message"] == "it was stopped").then_some(())
    });
}

#[test]
fn a_stored_match_on_remote_workers_has_the_games_of_the_command_line() {
    let Some(rig) = Rig::new() else { return };
    let _broker = rig.broker("--jetstream");
    let _workers = [(); 2].map(|()| rig.worker());
    let address = format!("127.0.0.1:{}", free_port());
    let server = Logged::spawn(&mut rig.command(&format!("serve --workers 0 --listen {address}")));
    server.wait_to_say("listening on");
    let flags = "--depth 1 --pairs 8 --max-plies 60 --adjudicate 100 --json";
    let play = |before: &str, after: &str| {
        let mut command = rig.command(&format!("{before} match hand random {flags} {after}"));
        let output = command.arg("hand @quiescence=0").output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let remote = play(&format!("runs --server {address}"), "--wait");
    let local = play("", "");
    assert_eq!(remote["report"], local);
    assert!(local["matches"][1]["endings"]["adjudicated"].as_u64() > Some(0));
}
