use serde_json::{Value, json};

use crate::server::{Server, rows, tiny_run};

#[test]
fn a_run_is_created_steered_cloned_and_deleted() {
    let server = Server::idle();
    let created = server.post("/api/runs", tiny_run(json!({"name": "first"})));
    assert_eq!(
        (created.status, created.header("location")),
        (201, Some("/api/runs/1"))
    );
    assert_eq!(created.json()["state"], "running");
    for (action, state) in [
        ("pause", "paused"),
        ("resume", "running"),
        ("stop", "stopped"),
    ] {
        let run = server
            .request("POST", &format!("/api/runs/1/{action}"), &[], "")
            .ok();
        assert_eq!(run.json()["state"], state);
    }
    let changed = server
        .request("PATCH", "/api/runs/1", &[], r#"{"share": 3}"#)
        .ok();
    assert_eq!(changed.json()["share"], 3);

    let clone = server
        .post("/api/runs/1/clone", json!({"seed": 9}))
        .ok()
        .json();
    assert_eq!(
        (&clone["id"], &clone["seed"], &clone["game_type"]),
        (&json!(2), &json!(9), &json!("Base"))
    );
    assert_eq!(server.json("/api/runs?state=stopped")[0]["id"], 1);

    assert_eq!(server.request("DELETE", "/api/runs/1", &[], "").status, 204);
    server.get("/api/runs/1").refused(404, None, "no run 1");
    server
        .get("/api/individuals/1")
        .refused(404, None, "no individual 1");
    assert_eq!(rows(&server.json("/api/runs")).len(), 1);
}

#[test]
fn a_finished_run_goes_on_when_extended_whichever_limit_ended_it() {
    let server = Server::after(json!({"generations": null, "stop": {"games": 1}}));
    let ended_at = server.json("/api/runs/1")["generation"].as_u64().unwrap();
    server
        .post("/api/runs/1/extend", json!({"generations": 2}))
        .ok();
    assert_eq!(server.finished("/api/runs/1")["generation"], ended_at + 2);
}

#[test]
fn a_bad_setting_is_refused_with_its_field() {
    let server = Server::idle();
    for (config, field) in [
        (json!({"search": {"depth": 200}}), "search.depth"),
        (
            json!({"evolution": {"population": 1_000_000}}),
            "evolution.population",
        ),
        (json!({"seed": "one"}), "seed"),
        (
            json!({"start": ["hand", {"name": "mine.json", "content": "{"}]}),
            "start[1]",
        ),
    ] {
        server
            .post("/api/runs", config)
            .refused(422, Some(field), field);
    }
    server
        .request("POST", "/api/runs", &[], "")
        .refused(400, None, "empty");
    server
        .request("POST", "/api/runs", &[], "{")
        .refused(400, None, "not JSON");
    server
        .request("POST", "/api/runs", &[], "[]")
        .refused(400, None, "not a JSON object");
    server
        .request("POST", "/api/runs", &[], &" ".repeat((4 << 20) + 1))
        .refused(413, None, "4 MB");
    assert_eq!(server.json("/api/runs"), json!([]));
}

#[test]
fn a_bad_parameter_is_refused_with_its_name() {
    let server = Server::idle();
    server
        .get("/api/runs?limit=1001")
        .refused(400, Some("limit"), "between 1 and 1000");
    server
        .get("/api/runs?offset=-1")
        .refused(400, Some("offset"), "digit");
    server
        .get("/api/runs?state=asleep")
        .refused(400, Some("state"), "running");
    server
        .get("/api/runs?stat=paused")
        .refused(400, Some("stat"), "unknown");
    server
        .get("/api/runs/first")
        .refused(400, Some("id"), "number");
    server.get("/api/rums").refused(404, None, "/api/rums");
    server
        .request("PUT", "/api/runs", &[], "")
        .refused(405, None, "PUT");
}

#[test]
fn a_runs_own_run_file_starts_the_same_run() {
    let server = Server::idle();
    let first = server.post("/api/runs", tiny_run(json!({}))).ok().json();
    let file = format!(
        "\u{feff}{}",
        server
            .get("/api/runs/1/config")
            .ok()
            .text
            .replace('\n', "\r\n")
    );
    let second = server.request(
        "POST",
        "/api/runs",
        &[("content-type", "application/toml")],
        &file,
    );
    assert_eq!(second.ok().json()["config"], first["config"]);
}

#[test]
fn every_setting_is_explained_and_every_preset_starts() {
    let server = Server::idle();
    let settings = server.json("/api/settings");
    let fields = rows(&settings["fields"]);
    for field in fields {
        assert_ne!(field["description"], "", "{field}");
    }
    let field = |key: &str| fields.iter().find(|field| field["key"] == key).expect(key);
    assert_eq!(field("proof.search.depth")["default"], 2);
    assert_eq!(field("evolution.population")["type"], "integer");
    assert!(rows(&field("features")["choices"]).contains(&json!("classic")));
    for preset in rows(&settings["presets"]) {
        let mut config = preset["config"].clone();
        config["openings"] = json!({"build": 0});
        server.post("/api/runs", config).ok();
    }
}

#[test]
fn the_openapi_document_is_whole_and_describes_each_route_with_those_of_the_manual() {
    fn references<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
        found.extend(value["$ref"].as_str());
        let children = value
            .as_object()
            .into_iter()
            .flat_map(|table| table.values());
        children
            .chain(value.as_array().into_iter().flatten())
            .for_each(|child| references(child, found));
    }
    let document = Server::idle().json("/api/openapi.json");
    let mut found = Vec::new();
    references(&document, &mut found);
    assert!(found.contains(&"#/components/schemas/RunConfig"));
    for reference in found {
        assert!(document.pointer(&reference[1..]).is_some(), "{reference}");
    }
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, route) in methods.as_object().unwrap() {
            let summary = route["summary"].as_str().unwrap_or_default();
            assert!(summary.ends_with('.'), "{method} {path} is not described");
        }
    }
    let quoted = include_str!("../../docs/server.md").split('`');
    let paths: Vec<_> = quoted
        .filter_map(|code| code.strip_prefix("GET "))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        assert!(document["paths"][path]["get"].is_object(), "{path}");
    }
}

#[test]
fn the_openapi_document_keeps_to_the_specification() {
    let Some(validator) = crate::support::program("openapi-spec-validator") else {
        return;
    };
    let server = Server::idle();
    std::fs::write(
        server.path("api.json"),
        server.get("/api/openapi.json").ok().text,
    )
    .unwrap();
    let mut command = std::process::Command::new(validator);
    let output = command.arg(server.path("api.json")).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        crate::support::stdout(&output)
    );
}
