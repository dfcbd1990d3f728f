use std::{fs, net::TcpListener};

use serde_json::json;

use crate::{
    server::{Server, tiny_run},
    support::{hivetune, stderr},
};

#[test]
fn with_a_token_writes_need_it_and_reads_do_not() {
    let server = Server::with(|command| {
        command
            .args(["--workers", "0"])
            .env("HIVETUNE_TOKEN", "sesame")
    });
    let body = tiny_run(json!({})).to_string();
    let post = |headers| server.request("POST", "/api/runs", headers, &body);
    post(&[]).refused(401, None, "Bearer");
    post(&[("authorization", "Bearer sesam")]).refused(401, None, "not this server's");
    assert_eq!(server.json("/api/runs"), json!([]));
    assert_eq!(server.json("/api/status")["token_required"], true);
    post(&[("authorization", "bearer sesame")]).ok();

    assert!(stderr(&server.output("runs pause 1")).contains("HIVETUNE_TOKEN"));
    assert!(
        server
            .command("runs pause 1")
            .env("HIVETUNE_TOKEN", "sesame")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(server.json("/api/runs/1")["state"], "paused");
}

#[test]
fn pages_of_other_sites_are_refused() {
    let server =
        Server::with(|command| command.args(["--workers", "0", "--allow-host", "tuner.test"]));
    let body = tiny_run(json!({})).to_string();
    let post = |headers: &[(&str, &str)]| server.request("POST", "/api/runs", headers, &body);
    for origin in ["http://other.test", "null", "http://127.0.0.1:1"] {
        post(&[("origin", origin)]).refused(403, None, "Origin");
    }
    let renamed = [("host", "other.test"), ("origin", "http://other.test")];
    post(&renamed).refused(403, None, "--allow-host");
    server
        .request("GET", "/api/runs", &renamed[..1], "")
        .refused(403, None, "Host");
    assert_eq!(server.json("/api/runs"), json!([]));

    post(&[("origin", &format!("http://{}", server.address))]).ok();
    post(&[("host", "tuner.test"), ("origin", "https://tuner.test")]).ok();
}

#[test]
fn a_posted_run_names_only_what_the_operator_has_listed() {
    let folder = tempfile::tempdir().unwrap();
    let [listed, unlisted, marker] =
        ["listed.json", "unlisted.json", "marker"].map(|name| folder.path().join(name));
    let weights = hivetune()
        .args(["export", "--from", "hand"])
        .output()
        .unwrap()
        .stdout;
    fs::write(&listed, &weights).unwrap();
    fs::write(&unlisted, &weights).unwrap();
    let engine = format!("'{}' uhp", crate::support::BINARY);
    let server = Server::with(|command| {
        command
            .args(["--workers", "1", "--allow-engine", &engine, "--allow-file"])
            .arg(&listed)
    });
    let post = |changes| server.post("/api/runs", tiny_run(changes));
    let against = |player: String| post(json!({"proof": {"yardsticks": [player]}}));

    post(json!({"start": [unlisted]})).refused(422, Some("start[0]"), "--allow-file");
    post(json!({"start": [folder.path()]})).refused(422, Some("start[0]"), "--allow-file");
    post(json!({"openings": {"book": unlisted}})).refused(
        422,
        Some("openings.book"),
        "--allow-file",
    );
    for command in [
        format!("touch {}", marker.display()),
        format!("{engine} --weights {}", unlisted.display()),
    ] {
        against(format!("uhp:{command}")).refused(
            422,
            Some("proof.yardsticks[0]"),
            "--allow-engine",
        );
    }
    assert!(!marker.exists());
    assert_eq!(server.json("/api/runs"), json!([]));

    post(json!({"start": [listed]})).ok();
    against(
        server.json("/api/settings")["engines"][0]
            .as_str()
            .unwrap()
            .to_owned(),
    )
    .ok();
}

/// The refusal comes before the address is bound.
#[test]
fn listening_beyond_loopback_needs_a_token() {
    let folder = tempfile::tempdir().unwrap();
    let mut serve = hivetune();
    serve
        .args(["serve", "--listen", "0.0.0.0:0"])
        .env("HIVETUNE_TOKEN", "")
        .current_dir(&folder);
    let output = serve.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains("set HIVETUNE_TOKEN"));
}

#[test]
fn a_busy_port_is_named() {
    let (folder, taken) = (
        tempfile::tempdir().unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let address = taken.local_addr().unwrap().to_string();
    let output = hivetune()
        .args(["serve", "--listen", &address])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains(&format!("cannot listen on {address}")));
}

#[test]
fn every_page_url_gives_the_dashboard_under_a_strict_policy() {
    let server = Server::idle();
    let home = server.get("/").ok();
    assert_eq!(
        home.header("content-type"),
        Some("text/html; charset=utf-8")
    );
    assert!(
        home.header("content-security-policy")
            .unwrap()
            .starts_with("default-src 'self';")
    );
    assert_eq!(server.get("/runs/7/weights").text, home.text);
    assert_eq!(server.get("/missing.js").status, 404);
    let unchanged = server.request(
        "GET",
        "/",
        &[("if-none-match", home.header("etag").unwrap())],
        "",
    );
    assert_eq!(unchanged.status, 304);
}
