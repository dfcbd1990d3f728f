use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    server::{Server, tiny_run},
    support::wait_for,
};

fn listen(server: &Server, path: &str) -> impl Iterator<Item = Value> + use<> {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(120)))
        .unwrap();
    // HTTP/1.0 has no chunks to take apart.
    write!(stream, "GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    lines
        .filter_map(|line| Some(serde_json::from_str(line.strip_prefix("data: ")?).unwrap()))
        .take(500)
}

#[test]
fn a_stream_follows_a_run_to_its_end() {
    let server = Server::start();
    let mut events = listen(&server, "/api/events");
    assert_eq!(events.next().unwrap()["kind"], "hello");
    server.post("/api/runs", tiny_run(json!({}))).ok();
    let last = events.find(|event| event["state"] == "finished").unwrap();
    let run = server.json("/api/runs/1");
    assert_eq!(
        (&last["run"], &last["generation"], &last["games"]),
        (&run["id"], &json!(3), &run["games"])
    );
}

#[test]
fn a_runs_stream_leaves_other_runs_out() {
    let server = Server::idle();
    server.post("/api/runs", tiny_run(json!({}))).ok();
    let mut events = listen(&server, "/api/runs/1/events");
    assert_eq!(events.next().unwrap()["state"], "running");
    server.post("/api/runs", tiny_run(json!({}))).ok();
    server.request("DELETE", "/api/runs/1", &[], "").ok();
    let before_the_end = events.take_while(|event| event["kind"] != "deleted");
    assert_eq!(before_the_end.filter(|event| event["run"] == 2).count(), 0);
}

#[test]
fn open_streams_do_not_keep_the_server_from_stopping() {
    let mut server = Server::idle();
    let mut events = listen(&server, "/api/events");
    events.next().unwrap();
    assert!(
        server
            .get("/metrics")
            .text
            .contains("hivetune_event_streams 1")
    );
    server.process.signal("TERM");
    assert!(wait_for("the server to end", || server.process.try_wait().unwrap()).success());
}
