//! Reaching the broker: logins, TLS, and what is said when that fails.

use std::process::Command;

use crate::rig::{Logged, Rig, run_file};
use crate::support::{hivetune, program, stderr, stdout};

#[test]
fn trouble_is_explained_and_outlasted() {
    let Some(rig) = Rig::new() else { return };
    let worker = rig.worker();
    let server = Logged::spawn(&mut rig.command("serve --workers 0 --data first"));
    worker.wait_to_say("check that nats-server is running");

    let plain = rig.broker("");
    server.wait_to_say("check that nats-server runs with --jetstream");
    worker.wait_to_say("the broker answers, but no server does");
    drop(plain);

    let _broker = rig.broker("--jetstream");
    worker.wait_to_say("admitted");
    let rival = Logged::spawn(&mut rig.command("serve --workers 0 --data second"));
    rival.wait_to_say("another hivetune server is using the name");
    let neighbour =
        Logged::spawn(&mut rig.command("serve --workers 0 --data third --nats-name other"));
    neighbour.wait_to_say("connected to NATS");
}

#[test]
fn a_token_lets_in_and_is_never_logged() {
    let Some(rig) = Rig::new() else { return };
    let _broker = rig.broker("--jetstream --auth hunter2");
    let url = |token| format!("nats://{token}@127.0.0.1:{}", rig.port);
    let worker = |token| {
        Logged::spawn(
            rig.command("worker --workers 1 --log trace")
                .env("HIVETUNE_NATS", url(token)),
        )
    };
    let (right, wrong) = (worker("hunter2"), worker("hunter3"));
    let server = Logged::spawn(
        rig.command("serve --workers 0 --log trace")
            .env("HIVETUNE_NATS_TOKEN", "hunter2"),
    );
    right.wait_to_say("admitted");
    wrong.wait_to_say("the login was refused");
    let help = rig
        .command("worker --help")
        .env("HIVETUNE_NATS", url("hunter2"))
        .output()
        .unwrap();
    for text in [right.log(), wrong.log(), server.log(), stdout(&help)] {
        assert_eq!(text.lines().find(|line| line.contains("hunter")), None);
    }
}

#[test]
fn a_run_goes_over_tls_with_a_password_and_a_client_certificate() {
    let (Some(rig), Some(openssl)) = (Rig::new(), program("openssl")) else {
        return;
    };
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
    for flags in [
        "-subj /CN=authority -keyout ca.key -out ca.pem",
        "-subj /CN=broker -keyout own.key -out own.pem -CA ca.pem -CAkey ca.key \
         -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1",
    ] {
        let words = request.split(' ').chain(flags.split_whitespace());
        let made = Command::new(&openssl)
            .args(words)
            .current_dir(&rig.folder)
            .output()
            .unwrap();
        assert!(made.status.success(), "{}", stderr(&made));
    }
    let _broker = rig.broker("--jetstream --user bee --pass sting --tlsverify --tlscacert ca.pem --tlscert own.pem --tlskey own.key");
    let login = [
        ("HIVETUNE_NATS_USER", "bee"),
        ("HIVETUNE_NATS_PASSWORD", "sting"),
    ];
    let tls = [
        "--nats-ca",
        "ca.pem",
        "--nats-cert",
        "own.pem",
        "--nats-key",
        "own.key",
    ];

    Logged::spawn(rig.command("worker").envs(login)).wait_to_say("TLS failed");
    let _worker = Logged::spawn(rig.command("worker --workers 1").args(tls).envs(login));
    let server = Logged::spawn(rig.tune("remote", &run_file(1), 0).args(tls).envs(login));
    assert!(rig.champion("remote", server)["weights"].is_object());
}

#[test]
fn bad_settings_are_refused_before_connecting() {
    for (words, code, expected) in [
        ("worker", 2, "needs --nats"),
        ("worker --nats 127.0.0.1:1 --workers 0", 2, "--workers"),
        (
            "worker --nats 127.0.0.1:1 --nats-name a.b",
            2,
            "letters, digits and hyphens",
        ),
        ("worker --nats http://127.0.0.1:1", 1, "nats:// or tls://"),
        (
            "worker --nats 127.0.0.1:1 --nats-ca absent.pem",
            1,
            "absent.pem",
        ),
        (
            "worker --nats 127.0.0.1:1 --nats-ca Cargo.toml",
            1,
            "not a PEM file",
        ),
        (
            "worker --nats 127.0.0.1:1 --nats-creds Cargo.toml",
            1,
            "neither a user's JWT",
        ),
    ] {
        let output = hivetune().args(words.split(' ')).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{words}");
        assert!(
            stderr(&output).contains(expected),
            "{words}: {}",
            stderr(&output)
        );
    }
}
