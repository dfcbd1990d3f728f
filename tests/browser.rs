//! Runs the dashboard's tests, in `web/tests`, in real browsers against the real binary.

mod support;

use std::path::Path;
use std::process::Command;

fn run_in_chromium(file: &str) {
    run_in("CHROMIUM", file);
}

/// A browser is known by the variable that can name its program.
fn run_in(browser: &str, file: &str) {
    let Some(node) = support::program("node") else {
        return;
    };
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    if !web.join("node_modules/playwright-core").is_dir() {
        return support::skip("the dashboard's test packages are missing; run `npm ci` in web/");
    }
    let node = |args: &[&str]| {
        let mut command = Command::new(&node);
        command.args(args).current_dir(&web);
        command.env("HIVETUNE_BINARY", support::BINARY);
        command.output().unwrap()
    };
    // It is looked for as the tests themselves look for it.
    let find = format!(
        "import('./scripts/browsers.js').then((m) => process.exit(m.findBrowser('{browser}') ? 0 : 3))"
    );
    if node(&["--eval", &find]).status.code() == Some(3) {
        return support::skip(&format!(
            "{browser} is not set, and that browser is not on PATH"
        ));
    }
    let output = node(&["--test", "--test-reporter=spec", file]);
    let report = support::stdout(&output) + &support::stderr(&output);
    assert!(output.status.success(), "{report}");
    println!("{report}");
}

#[test]
fn runs_are_started_and_steered_from_the_dashboard() {
    run_in_chromium("tests/control.test.js");
}

#[test]
fn results_are_read_from_the_dashboard() {
    run_in_chromium("tests/results.test.js");
}

#[test]
fn the_ladder_is_shown_and_a_stopped_run_is_measured() {
    run_in_chromium("tests/ladder.test.js");
}

#[test]
fn the_dashboards_types_are_those_of_the_api() {
    run_in_chromium("tests/api-types.test.js");
}

#[test]
fn a_network_is_explained() {
    run_in_chromium("tests/network.test.js");
}

#[test]
fn a_runs_features_are_measured() {
    run_in_chromium("tests/worth.test.js");
}

#[test]
fn matches_are_started_steered_and_watched() {
    run_in_chromium("tests/matches.test.js");
}

#[test]
fn the_pages_do_what_was_asked_and_say_what_happened() {
    run_in_chromium("tests/telling.test.js");
}

#[test]
fn engine_runs_and_feature_files_have_their_pages() {
    run_in_chromium("tests/own-evaluators.test.js");
}

#[test]
fn games_are_analysed() {
    run_in_chromium("tests/analysis.test.js");
}

#[test]
#[cfg(unix)]
fn what_each_kind_of_run_has_found_is_shown_and_taken_away() {
    run_in_chromium("tests/subjects.test.js");
}

#[test]
fn a_run_is_given_a_limit_and_ends_with_a_verdict() {
    run_in_chromium("tests/limits.test.js");
}

#[test]
fn lists_lose_no_rows() {
    run_in_chromium("tests/lists.test.js");
}

#[test]
#[cfg(target_os = "linux")]
fn remote_workers_a_full_disk_and_a_reverse_proxy_are_handled() {
    if support::program("nats-server").is_some() && support::program("prlimit").is_some() {
        run_in_chromium("tests/operations.test.js");
    }
}

#[test]
fn positions_are_explored_and_games_played() {
    run_in_chromium("tests/explore.test.js");
}

#[test]
fn every_file_of_dashboard_tests_is_run_from_here() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/tests");
    for entry in folder.read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_run = include_str!("browser.rs").contains(&format!("\"tests/{name}\""));
        assert!(is_run || !name.ends_with(".test.js"), "nothing runs {name}");
    }
}

#[test]
fn the_main_pages_work_in_firefox() {
    run_in("FIREFOX", "tests/firefox.test.js");
}
