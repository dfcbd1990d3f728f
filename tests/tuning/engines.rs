//! Engine runs whose values reach the engine by its command, its environment or a file.

use std::fs;

use serde_json::{Value, json};

use crate::{
    rig::{Folder, Server, tiny},
    support::{BINARY, peak, program, stderr, stdout},
};

fn folder() -> Option<Folder> {
    program("python3")?;
    let folder = Folder::new(json!({}));
    peak::install(&folder.path(""));
    Some(folder)
}

/// The folder, and what `tune` printed.
fn tuned(way: &str) -> Option<(Folder, String)> {
    let folder = folder()?;
    let summary = stdout(&folder.succeed(&format!("tune {way}.toml")));
    peak::assert_is_best(&folder.json("champion.json"));
    Some((folder, summary))
}

#[test]
fn values_in_a_flag_reach_their_optimum_and_come_back_as_a_command_and_a_report() {
    let Some((folder, summary)) = tuned("flag") else {
        return;
    };
    assert!(summary.contains(" flag 'A:3,B:1'\n"), "{summary}");
    let command = stdout(&folder.succeed("export command"));
    assert!(command.ends_with(" flag 'A:3,B:1'\n"), "{command}");

    let report = stdout(&folder.succeed("export parameters --format json"));
    let report: Value = serde_json::from_str(&report).unwrap();
    let moved: Vec<_> = (0..2)
        .map(|place| &report["parameters"][place]["moved"])
        .collect();
    assert_eq!(moved, [0.5, -0.5]);

    folder.write("eval.h.in", "int w[] = {{A}, {B}}; // {params}\n");
    for source in ["", "--from champion.json"] {
        let filled = folder.succeed(&format!("export --template eval.h.in {source}"));
        assert_eq!(stdout(&filled), "int w[] = {3, 1}; // A:3,B:1\n");
    }
    let refusal = folder.refusal("export --template run.toml");
    assert!(refusal.contains("no placeholder"), "{refusal}");
}

#[test]
fn values_in_variables_reach_their_optimum_and_can_start_another_run() {
    let Some((folder, summary)) = tuned("env") else {
        return;
    };
    assert!(summary.contains("  PEAK_A=3 PEAK_B=1 "), "{summary}");
    let text = fs::read_to_string(folder.path("flag.toml")).unwrap();
    folder.write("next.toml", format!("start = ['champion.json']{text}"));
    folder.succeed("tune next.toml --generations 1 --out next");
    let start = "SELECT player ->> '$.engine.values' FROM individuals
                 WHERE run_id = 2 AND role = 'start'";
    assert_eq!(folder.sql(start), ["[3.0,1.0]"]);
}

#[test]
fn values_in_a_template_reach_their_optimum_and_the_champion_is_a_player() {
    let Some((folder, _)) = tuned("file") else {
        return;
    };
    let filled = fs::read_to_string(folder.path("champion-peak.txt")).unwrap();
    assert_eq!(filled, "{other braces} 3 1\n");
    assert_eq!(folder.number("SELECT count(*) FROM engine_setups"), 1.0);

    fs::remove_file(folder.path("peak.txt.in")).unwrap();
    let mut worse = folder.json("champion.json");
    worse["options"]["A"] = json!(0);
    folder.write("worse.json", worse.to_string());
    let played = folder.succeed("match champion.json worse.json --pairs 1 --game-type Base --json");
    let played: Value = serde_json::from_slice(&played.stdout).unwrap();
    assert_eq!(played["wins"], 2);
}

#[test]
fn thousands_of_bare_numbers_go_from_a_file_to_an_engine_in_its_own_directory() {
    let Some(folder) = folder() else { return };
    peak::install(&folder.path("runs/engine"));
    fs::remove_file(folder.path("peak.py")).unwrap();
    folder.write("runs/start.txt", "0.5\r\n".repeat(2998) + "1\r\n3\r\n");
    folder.configure(json!({
        "generations": 2,
        "evolution": {"population": 4},
        "tournament": {"pairs": 1},
        "challenge": {"pairs": 1},
        "proof": {"pairs": 0, "final_pairs": 0},
        "engine": {
            "command": peak::command("file {file}"),
            "directory": "engine",
            "values_file": "start.txt",
            "params": {"each": "{value}", "join": "\n"},
            "options": [{"name": "p1", "fixed": true}],
        },
    }));
    fs::rename(folder.path("run.toml"), folder.path("runs/run.toml")).unwrap();
    let summary = stdout(&folder.succeed("tune runs/run.toml"));
    assert!(
        summary.contains("and 2900 with smaller effects"),
        "{summary}"
    );
    let result = fs::read_to_string(folder.path("champion-params.txt")).unwrap();
    assert!(result.starts_with("0.5\n") && result.lines().count() == 3000);
}

#[test]
fn a_scaffold_is_a_run_file_and_an_option_with_two_values_is_varied() {
    let folder = Folder::new(json!({}));
    let mut scaffold = folder.command("run-file --engine");
    let engine = format!("'{BINARY}' uhp --weights hand");
    let scaffold = scaffold.arg(&engine).output().unwrap();
    let table: toml::Table = stdout(&scaffold).parse().unwrap();
    let options = table["engine"]["options"].as_array().unwrap();
    let names: Vec<_> = options
        .iter()
        .map(|option| option["name"].as_str().unwrap())
        .collect();
    assert!(
        names.contains(&"QuiescentSearchMaxDepth"),
        "{}",
        stderr(&scaffold)
    );
    assert!(!names.contains(&"TranspositionTableSizeMB"));

    let option =
        json!({"name": "QuiescentSearchMaxDepth", "start": 0, "low": 0, "high": 1, "step": 1});
    folder.configure(json!({
        "generations": 1,
        "max_plies": 20,
        "evolution": {"strategy": "genetic", "population": 16, "mutation": 0.1},
        "tournament": {"pairs": 1},
        "challenge": {"pairs": 1},
        "proof": {"pairs": 0, "final_pairs": 0},
        "engine": {"command": engine, "options": [option]},
    }));
    folder.succeed("tune run.toml");
    let values = "SELECT count(DISTINCT player) FROM individuals WHERE role = 'member'";
    assert_eq!(folder.number(values), 2.0);
}

#[test]
fn a_run_goes_on_only_with_the_build_of_its_engine_that_it_began_with() {
    let Some(folder) = folder() else { return };
    folder.succeed("tune flag.toml --generations 1");
    let games = folder.number("SELECT games FROM runs");
    let script = fs::read_to_string(folder.path("peak.py")).unwrap();
    folder.write("peak.py", script.clone() + "# built again\n");
    let said = stderr(&folder.succeed("tune flag.toml --generations 1"));
    assert!(
        said.contains("has changed") && !said.contains("already finished"),
        "{said}"
    );
    assert_eq!(folder.sql("SELECT state FROM runs"), ["finished"; 2]);
    assert_eq!(folder.number("SELECT games FROM runs WHERE id = 1"), games);

    folder.write("peak.py", &script);
    let mut server = folder.start(&mut folder.command("tune flag.toml --generations 1000"));
    server.reach_generation(1, 2);
    // Replacing it while games are being played does the same.
    folder.write("new.py", script + "# and again\n");
    fs::rename(folder.path("new.py"), folder.path("peak.py")).unwrap();
    assert_eq!(server.exit().code(), Some(1));
    assert_eq!(folder.sql("SELECT state FROM runs"), ["paused", "finished"]);
}

#[test]
fn values_that_the_run_itself_rewrites_are_no_edit() {
    let Some(folder) = folder() else { return };
    let engine = json!({
        "command": format!("python3 peak.py {BINARY} flag {{params}} {{file}}"), "values_file": "champion-params.txt",
        "options": [{"name": "A", "low": 0, "high": 4}, {"name": "B", "low": 0, "high": 4}],
    });
    folder.configure(json!({"generations": 4, "engine": engine}));
    folder.write("champion-params.txt", "A:0,B:4");
    folder.succeed("tune run.toml");
    let tuned = fs::read_to_string(folder.path("champion-params.txt")).unwrap();
    assert_ne!(tuned.trim(), "A:0,B:4");
    assert!(stderr(&folder.succeed("tune run.toml")).contains("already finished"));
}

#[test]
fn a_run_file_that_is_sent_to_a_server_keeps_its_files_and_the_defaults_of_an_engine_run() {
    let Some(folder) = folder() else { return };
    folder.write("start.txt", "{other braces} 2 0\n");
    let text = fs::read_to_string(folder.path("file.toml")).unwrap();
    let text = text.replace(r#"values = "A:1,B:3""#, r#"values_file = "start.txt""#);
    folder.write("sent.toml", text);
    let server = folder.start(&mut folder.command("serve --allow-engine file.toml"));
    folder.succeed(&format!("runs --server {} create sent.toml", server.url));
    let config = &server.get("runs/1")["config"];
    assert_eq!(config["evolution"]["strategy"], "spsa");
    let report = server.get("runs/1/parameters");
    assert_eq!(report["parameters"][0]["start"], 2.0);
}

/// The status and the body.
fn post(server: &Server, path: &str, body: Value) -> (u16, String) {
    let request = ureq::post(format!("{}/api/{path}", server.url));
    let request = request.config().http_status_as_error(false).build();
    let mut reply = request.send_json(body).unwrap();
    let text = reply.body_mut().read_to_string().unwrap();
    (reply.status().as_u16(), text)
}

#[test]
fn a_client_chooses_no_argument_variable_path_or_template() {
    let folder = Folder::new(json!({}));
    // The engine leaves a trace of every start.
    folder.write(
        "e.sh",
        format!("touch started\nexec '{BINARY}' uhp --weights hand\n"),
    );
    folder.write("listed.in", "{params}");
    folder.write("private.txt", "private:1 {params}");
    let listed = "uhp:sh e.sh {params} {file} @env.A={a} @template=listed.in";
    let server = folder.start(folder.command("serve --allow-engine").arg(listed));
    let run = |changes: &Value| {
        let mut engine = json!({"command": listed, "values": "a:1"});
        for (key, value) in changes.as_object().unwrap() {
            engine[key] = value.clone();
        }
        post(&server, "runs", tiny(json!({"engine": engine})))
    };
    let named = |name| json!({"options": [{"name": name, "start": 1}]});
    for changes in [
        json!({"command": format!("{listed} --flag")}),
        json!({"env": {"B": "1"}}),
        json!({"env": {"A": "text"}}),
        json!({"env": {"{name}": "{value}"}}),
        json!({"directory": "hivetune-data"}),
        json!({"params": {"each": "--log={name}{value}"}}),
        json!({"params": {"join": " "}}),
        json!({"template": "private.txt"}),
        json!({"template": "other.in", "template_text": "{params}"}),
        json!({"template_text": "text {params}"}),
        json!({"values": null, "values_file": "private.txt"}),
        named("--flag"),
        named("a,log:x"),
        named("../x"),
        named("file"),
    ] {
        let (status, body) = run(&changes);
        assert_eq!(status, 422, "{changes}: {body}");
        assert!(!body.contains("private:1"), "{body}");
    }

    let file = |engine: Value| {
        let content = json!({"format": 1, "options": {}, "player": "", "engine": engine});
        json!({"name": "champion.json", "content": content.to_string()})
    };
    let unlisted = json!({"command": ["sh", "e.sh"], "options": [], "search": {}});
    for player in [
        json!(format!("{listed} @env.B=1")),
        json!(format!("{listed} @directory=hivetune-data")),
        json!(listed.replace("listed.in", "private.txt")),
        file(unlisted),
    ] {
        let yardsticks = tiny(json!({"proof": {"yardsticks": [player]}}));
        for (path, body) in [
            ("matches", json!({"players": [player, "hand"]})),
            ("runs", yardsticks),
        ] {
            let (status, body) = post(&server, path, body);
            assert_eq!(status, 422, "{player}: {body}");
            assert!(body.contains("--allow-engine"), "{body}");
        }
    }
    assert!(!folder.path("started").exists());

    let (status, body) = run(&json!({}));
    assert_eq!(status, 201, "{body}");
    assert!(folder.path("started").exists());
    assert_eq!(
        server.get("runs/1/parameters")["parameters"][0]["high"],
        3.0
    );
}
