//! What a run plays, and that its seed alone decides it.

use std::{thread, time::Duration};

use serde_json::{Value, json};

use crate::{
    rig::{Folder, tiny},
    support::wait_for,
};

/// Long enough to have a hall of fame, and with every kind of state that must be recovered.
fn eventful() -> Value {
    tiny(json!({"stop": {"games": 1200}, "openings": {"build": 30, "adaptive": true}}))
}

#[test]
fn the_seed_decides_the_run_whatever_the_workers_and_however_often_it_is_killed() {
    let one = assert_seed_decides(&eventful());
    assert!(one.number("SELECT sum(pairs) FROM openings") > 0.0);
}

#[test]
fn the_seed_decides_a_run_whose_generations_are_played_ahead() {
    let mut config = tiny(json!({"stop": {"games": 1000}}));
    config["challenge"].as_object_mut().unwrap().remove("every");
    let folder = assert_seed_decides(&config);
    let left_open = "SELECT count(*) FROM contests WHERE state <> 'finished'";
    assert_eq!(folder.number(left_open), 0.0);
    assert_eq!(
        folder.number("SELECT max(generation) FROM individuals"),
        folder.number("SELECT generation FROM runs")
    );
}

#[test]
fn workers_are_given_three_more_tournaments_but_none_after_the_last() {
    for (generations, tournaments) in [(80, 4.0), (2, 2.0)] {
        let folder = Folder::new(json!({}));
        let server = folder.start(&mut folder.command("serve --workers 0"));
        server.post("runs", tiny(json!({"generations": generations})));
        let stored = || folder.number("SELECT total(planned_pairs) FROM contests");
        let pairs = wait_for("a tournament", || {
            Some(stored()).filter(|&pairs| pairs > 0.0)
        });
        assert_eq!(server.get("status")["queued_pairs"], tournaments * pairs);
    }
}

/// Returns the folder of the run on one worker.
fn assert_seed_decides(config: &Value) -> Folder {
    let [one, four, killed] = [(); 3].map(|()| Folder::new(json!({})));
    for folder in [&one, &four, &killed] {
        folder.write("run.toml", toml::to_string(config).unwrap());
    }
    one.succeed("tune run.toml --workers 1");
    assert!(one.number("SELECT count(*) FROM champions") > 4.0);
    let record = one.record();

    four.succeed("tune run.toml --workers 4");
    assert!(four.record() == record);

    let contests = || killed.number("SELECT count(*) FROM contests");
    for kill in 0..10 {
        let before = if kill == 0 { 0.0 } else { contests() };
        let mut server = killed.start(&mut killed.command("tune run.toml"));
        // Every other kill comes while the server starts up, the rest after it has got on.
        if kill % 2 == 0 {
            wait_for("progress", || {
                (server.process.try_wait().unwrap().is_some() || contests() > before).then_some(())
            });
        }
        thread::sleep(Duration::from_millis(3 * kill));
        server.process.kill().unwrap();
        server.exit();
        killed.assert_sound();
    }
    killed.succeed("tune run.toml");
    assert!(killed.record() == record);
    assert_eq!(killed.json("champion.json"), one.json("champion.json"));
    one
}

#[test]
fn pauses_in_mid_contest_change_nothing() {
    let config = json!({"generations": 6, "tournament": {"pairs": 6}, "challenge": {"pairs": 20}});
    let [unbroken, paused] = [(); 2].map(|()| Folder::new(config.clone()));
    unbroken.succeed("tune run.toml");

    let server = paused.serve();
    server.post("runs", tiny(config));
    let pause = format!("{}/api/runs/1/pause", server.url);
    // A finished run refuses to pause. A pause ends a fit, so the run gets ever longer to make one.
    let mut pauses = 0;
    while ureq::post(&pause).send_empty().is_ok() {
        server.post("runs/1/resume", json!({}));
        pauses += 1;
        thread::sleep(Duration::from_millis(10 * pauses));
    }
    assert!(pauses >= 3, "the run was paused only {pauses} times");
    server.stop();
    assert!(paused.record() == unbroken.record());
}

/// A kill seldom comes at this moment, at which the store knows the most of what lies ahead.
#[test]
fn a_generation_that_is_taken_up_at_its_very_end_changes_nothing() {
    const GENERATIONS: u32 = 24;
    for stop in [json!({}), json!({"plateau": GENERATIONS})] {
        let config = json!({"generations": GENERATIONS, "stop": stop});
        let [unbroken, broken] = [(); 2].map(|()| Folder::new(config.clone()));
        unbroken.succeed("tune run.toml");

        let server = broken.serve();
        let refuse_after = |generation: u32| {
            broken.sql(&format!(
                "DROP TRIGGER IF EXISTS gate;
                 CREATE TRIGGER gate BEFORE INSERT ON checkpoints WHEN new.generation > {generation}
                 BEGIN SELECT raise(ABORT, 'not yet'); END"
            ))
        };
        refuse_after(1);
        server.post("runs", tiny(config));
        for generation in 1..GENERATIONS {
            server.run_when(1, |run| run["state"] == "failed");
            let begun = broken.number("SELECT generation FROM checkpoints");
            assert_eq!(begun, f64::from(generation));
            refuse_after(generation + 1);
            server.post("runs/1/resume", json!({}));
        }
        server.run_when(1, |run| run["state"] == "finished");
        server.stop();
        assert!(broken.record() == unbroken.record(), "{stop}");
    }
}

#[test]
fn another_seed_gives_another_run() {
    let [first, second] = [1, 2].map(|seed| {
        let folder = Folder::new(json!({"seed": seed, "generations": 1}));
        folder.succeed("tune run.toml");
        folder.record()
    });
    assert!(first != second);
}

#[test]
fn identical_individuals_report_no_gain() {
    let folder = Folder::new(json!({
        "generations": 4,
        "evolution": {"mutation": 0},
    "fit": {"every": 0},
        "challenge": {"sprt": [0, 30]},
    }));
    folder.succeed("tune run.toml");
    let provenance = &folder.json("champion.json")["provenance"];
    assert!(
        provenance["generation"] == 0 && provenance["elo"].is_null(),
        "{provenance}"
    );
    assert_eq!(folder.number("SELECT count(*) FROM champions"), 1.0);
    assert_eq!(folder.number("SELECT max(abs(elo)) FROM ratings"), 0.0);
}

#[test]
fn a_run_stops_by_games_time_or_plateau() {
    for (stop, message) in [
        (json!({"games": 100}), "reached 100 games"),
        (json!({"minutes": 0.002}), "reached 0.002 minutes"),
        (json!({"plateau": 3}), "no new champion in 4 generations"),
    ] {
        let unchanging = json!({"mutation": 0});
        let challenge = json!({"sprt": [0, 30]});
        let folder = Folder::new(
            json!({"stop": stop, "fit": {"every": 0}, "evolution": unchanging, "challenge": challenge}),
        );
        folder.succeed("tune run.toml");
        assert_eq!(folder.sql("SELECT message FROM runs"), [message]);
    }
}

#[test]
fn tournaments_challenges_and_proofs_share_no_opening() {
    let folder = Folder::new(json!({"generations": 4, "openings": {"build": 60}}));
    folder.succeed("tune run.toml");
    let uses = "SELECT count(DISTINCT iif(kind IN ('final', 'ladder'), 'proof', kind)) AS uses FROM games
                JOIN contests ON contests.id = games.id >> 21 WHERE opening NOTNULL GROUP BY opening";
    assert_eq!(
        folder.number(&format!("SELECT max(uses) FROM ({uses})")),
        1.0
    );
}

#[test]
fn a_round_robin_has_everyone_meet_everyone_and_children_know_their_parents() {
    let tournament = json!({"format": "round_robin", "pairs": 1, "hall_of_fame": 0});
    let folder = Folder::new(json!({"generations": 6, "tournament": tournament}));
    folder.succeed("tune run.toml");
    let games = folder.sql("SELECT DISTINCT concat(wins + draws + losses) FROM ratings");
    assert_eq!(games, ["16"]);
    let gaps = folder.sql(
        "SELECT DISTINCT concat(child.generation - parent.generation)
         FROM individuals child, json_each(child.parents) link
         JOIN individuals parent ON parent.id = link.value
         WHERE child.role = 'member' AND parent.role = 'member'",
    );
    // Three generations are bred before the one that is playing has been rated.
    assert_eq!(gaps, ["4"]);
}
