//! `selfplay --nats`

use std::fs;

use crate::rig::{Logged, Rig};
use crate::support::BINARY;

#[test]
fn remote_workers_give_the_training_data_that_local_ones_do() {
    let Some(rig) = Rig::new() else { return };
    let _broker = rig.broker("--jetstream");
    let engine = format!("uhp:'{BINARY}' uhp --weights hand");
    let mut worker = rig.command("worker --workers 1 --allow-engine");
    let _worker = Logged::spawn(worker.arg(&engine));
    let bytes = |name: &str| fs::read(rig.folder.path().join(name)).unwrap();

    for (name, flags, player) in [
        ("drawn.npz", "--policy --temperature 1", "champion"),
        ("records.csv", "local-drawn.npz", &engine),
    ] {
        let selfplay = |place: &str, workers: u32| {
            let mut command = rig.command(&format!(
                "selfplay --depth 1 --quiescence 0 --positions 200 {flags} \
                 --workers {workers} --out {place}-{name}"
            ));
            command.args(["--weights", player]);
            command
        };
        let (mut local, mut remote) = (selfplay("local", 1), selfplay("remote", 0));
        for command in [local.env_remove("HIVETUNE_NATS"), &mut remote] {
            let mut process = Logged::spawn(command);
            assert_eq!(process.exit_code(), Some(0), "{}", process.log());
            assert!(!process.log().contains("set aside"), "{}", process.log());
        }
        assert!(bytes(&format!("local-{name}")) == bytes(&format!("remote-{name}")));
    }
}
