//! Who plays the games, and what befalls them, changes nothing in a run.

use crate::rig::{Logged, Rig, run_file};
use crate::spy::Spy;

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
fn a_run_survives_the_loss_of_workers_the_broker_and_the_server() {
    let Some(rig) = Rig::new() else { return };
    let broker = rig.broker("--jetstream");
    let run = run_file(24);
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
fn a_worker_abandons_an_endless_game_when_it_is_stopped() {
    let Some(rig) = Rig::new() else { return };
    let _broker = rig.broker("--jetstream");
    let mut spy = Spy::on(&rig, REPORTS);
    let server = Logged::spawn(&mut rig.tune(
        "remote",
        &run_file(1).replacen("depth = 1", "depth = 8", 1),
        0,
    ));
    let mut worker = rig.worker();
    // The second report of a parcel is a sign of progress.
    spy.hear_news("holding", 2);
    worker.process.signal("INT");
    assert_eq!(worker.exit_code(), Some(0));
    server.wait_to_say("has gone: it was stopped");
}
