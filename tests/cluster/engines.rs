//! Outside engines on remote workers.

use std::fs;

use serde_json::{Value, json};

use crate::rig::{Logged, Rig};
use crate::spy::{Spy, lines};
use crate::support::{BINARY, peak, program, wait_for};

/// A worker in a folder of its own, with its own copy of the engine.
fn worker(rig: &Rig, folder: &str, listed: &[&str]) -> Logged {
    let mut command = rig.command("worker --workers 2");
    for entry in listed {
        command.args(["--allow-engine", entry]);
    }
    Logged::spawn(command.current_dir(rig.folder.path().join(folder)))
}

fn rig_with_engines(folders: &[&str]) -> Option<Rig> {
    program("python3")?;
    let rig = Rig::new()?;
    for folder in folders {
        peak::install(&rig.folder.path().join(folder));
    }
    Some(rig)
}

#[test]
fn each_way_of_passing_values_reaches_the_optimum_on_a_remote_worker() {
    let Some(rig) = rig_with_engines(&["", "remote"]) else {
        return;
    };
    let _broker = rig.broker("--jetstream");
    let _worker = worker(&rig, "remote", &["flag.toml", "env.toml", "file.toml"]);
    for way in peak::WAYS {
        let words = format!("tune {way}.toml --data {way} --out {way} --workers 0");
        peak::assert_is_best(&rig.champion(way, Logged::spawn(&mut rig.command(&words))));
    }
}

#[test]
fn a_match_waits_for_a_worker_that_lists_the_same_build() {
    let Some(rig) = rig_with_engines(&["", "same", "other"]) else {
        return;
    };
    let script = rig.folder.path().join("other/peak.py");
    fs::write(
        &script,
        fs::read_to_string(&script).unwrap() + "# another build\n",
    )
    .unwrap();
    let _broker = rig.broker("--jetstream");
    let mut queue = Spy::on(&rig, "hivetune.jobs");
    let server = Logged::spawn(&mut rig.command("serve --workers 0 --allow-engine flag.toml"));
    let url = wait_for("the server", || {
        let log = server.log();
        let (line, _) = log[log.find("http://")?..].split_once('\n')?;
        Some(line.split(' ').next()?.to_owned())
    });
    let post = |players: [&str; 2]| {
        let body = json!({"players": players, "pairs": 2, "game_type": "Base", "max_plies": 20});
        ureq::post(format!("{url}/api/matches"))
            .send_json(body)
            .unwrap();
    };
    let get = |path: &str| -> Value {
        let reply = ureq::get(format!("{url}/api/{path}")).call();
        reply.unwrap().body_mut().read_json().unwrap()
    };
    let engine = peak::command("flag {params} @param.A=3 @param.B=1");
    post([&engine, "random"]);
    let _unfit = [rig.worker(), worker(&rig, "other", &["flag.toml"])];
    server.wait_to_say("match 1 waits for a worker that lists peak.py");
    server.wait_to_say("it does not play for match 1: its peak.py is another build");

    post(["random", "random"]);
    wait_for("match 2", || {
        (get("matches/2")["state"] == "finished").then_some(())
    });
    assert_eq!(get("matches/1")["games"], 0);

    let _fit = worker(&rig, "same", &["flag.toml"]);
    wait_for("match 1", || {
        (get("matches/1")["state"] == "finished").then_some(())
    });
    queue.say("hivetune.jobs".to_owned(), &[json!("end")]);
    let parcels = std::iter::repeat_with(|| lines(&queue.hear()));
    for parcel in parcels.take_while(|parcel| parcel[0] != "end") {
        assert!(!json!(parcel).to_string().contains("peak.py"));
    }
}

#[test]
fn a_job_starts_only_what_the_worker_lists_and_only_as_it_is_listed() {
    let Some(rig) = rig_with_engines(&[]) else {
        return;
    };
    // The engine leaves a trace of every start, in its working directory.
    let path = |name: &str| rig.folder.path().join(name);
    let script = format!("touch started\nexec '{BINARY}' uhp --weights hand\n");
    fs::write(path("e.sh"), script).unwrap();
    fs::write(path("listed.in"), "{params}").unwrap();
    let listed = "uhp:sh e.sh {params} {file} @env.A={a} @template=listed.in";
    let _broker = rig.broker("--jetstream");

    // The test poses as the server.
    let mut hellos = Spy::on(&rig, "hivetune.hello");
    let mut reports = Spy::on(&rig, "hivetune.*.reports");
    let mut asks = Spy::on(&rig, "hivetune.*.asks");
    let _worker = worker(&rig, "", &[listed]);
    let hello = hellos.hear();
    let hash = lines(&hello)[0]["engines"][0]["hash"].clone();
    hellos.say(
        hello.reply.unwrap().to_string(),
        &[json!({"welcome": "session"})],
    );
    let honest = json!({
        "command": ["sh", "e.sh", "{params}", "{file}"],
        "options": [],
        "setup": {
            "env": {"A": "{a}"},
            "template": {"path": "listed.in", "text": "{params}"},
            "names": ["a"],
        },
        "values": [1],
        "build": {"hash": hash},
    });
    let mut is_played = |pointer: &str, value: Value| {
        let mut engine = honest.clone();
        *engine.pointer_mut(pointer).unwrap() = value;
        let search = json!({"limit": {"depth": 1}, "quiescence": 0});
        let player = |agent| json!({"name": "p", "brain": agent, "search": search});
        let pair = json!({
            "rules": {"game_type": "Base", "max_plies": 2},
            "opening": [],
            "players": [player(json!({"engine": engine})), player(json!("random"))],
            "seed": 1,
        });
        let inbox = asks.hear().reply.unwrap().to_string();
        asks.say(inbox, &[json!(1), pair]);
        let mut heard = std::iter::repeat_with(|| lines(&reports.hear()));
        let result = heard.find(|message| message.len() == 2).unwrap().remove(1);
        let refusal = result["Err"].as_str();
        assert!(
            refusal.is_none_or(|cause| cause.contains("--allow-engine")),
            "{result}"
        );
        refusal.is_none()
    };
    for (pointer, value) in [
        ("/command", json!(["touch", "started"])),
        ("/command/2", json!("--flag")),
        ("/options", json!([["Log", "private.txt"]])),
        ("/setup/env", json!({"A": "{a}", "B": "1"})),
        ("/setup/template/text", json!("text {params}")),
        ("/setup/template", json!({"path": "e.sh"})),
        ("/setup/names/0", json!("--flag")),
    ] {
        assert!(!is_played(pointer, value), "{pointer}");
    }
    assert!(!path("started").exists());
    // Where the files are is the worker's business.
    assert!(is_played("/command/1", json!("elsewhere/e.sh")));
    assert!(path("started").exists());
}

#[test]
fn a_worker_with_other_weights_or_another_secret_is_not_used_and_the_broker_sees_no_secret() {
    let Some(rig) = Rig::new() else { return };
    let weights = |features: &str| json!({"format": 1, "features": features, "weights": {}});
    for (folder, features) in [("", "mzinga"), ("same", "mzinga"), ("other", "rich")] {
        let folder = rig.folder.path().join(folder);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("w.json"), weights(features).to_string()).unwrap();
    }
    let engine = format!("uhp:'{BINARY}' uhp --weights w.json @env.API_KEY=hunter2");
    let _broker = rig.broker("--jetstream");
    let mut inboxes = Spy::on(&rig, "_INBOX.>");
    let server = Logged::spawn(rig.command("serve --workers 0 --allow-engine").arg(&engine));
    let url = wait_for("the server", || {
        let log = server.log();
        let (line, _) = log[log.find("http://")?..].split_once('\n')?;
        Some(line.split(' ').next()?.to_owned())
    });
    let body = json!({"players": [engine, "random"], "pairs": 1, "max_plies": 10});
    ureq::post(format!("{url}/api/matches"))
        .send_json(body)
        .unwrap();
    let games = || {
        let reply = ureq::get(format!("{url}/api/matches/1")).call();
        reply.unwrap().body_mut().read_json::<Value>().unwrap()["games"].take()
    };

    let _other_file = worker(&rig, "other", &[&engine]);
    let _other_secret = worker(&rig, "same", &[&engine.replace("hunter2", "hunter3")]);
    server.wait_to_say("reads another w.json");
    server.wait_to_say("with other arguments, options or settings");
    assert_eq!(games(), 0);
    let _fit = worker(&rig, "same", &[&engine]);
    wait_for("the match", || (games() == 2).then_some(()));
    let mut messages =
        std::iter::repeat_with(|| String::from_utf8_lossy(&inboxes.hear().payload).into_owned());
    let parcel = messages
        .find(|message| message.contains("API_KEY"))
        .unwrap();
    assert!(!parcel.contains("hunter2"), "{parcel}");
}
