//! The analyses that hivegame.com saves.

use serde_json::{Value, json};

use super::*;

const ANALYSIS: &str = include_str!("../../../../tests/files/samples/analysis-tree.json");
const READ: &str = r"Base+MLP;InProgress;Black[3];wL;bP wL-;wQ -wL;bQ bP-;wM \wL";

fn changed(change: impl FnOnce(&mut Value)) -> String {
    let mut document = serde_json::from_str(ANALYSIS).unwrap();
    change(&mut document);
    document.to_string()
}

#[test]
fn the_main_line_is_the_game() {
    let with_variation = changed(|document| {
        document["nodes"][1]["children"] = json!([2, 9]);
        document["selected_node_id"] = json!(9);
        let step = json!({"turn": 2, "piece": "bA1", "position": "wL-"});
        let nodes = document["nodes"].as_array_mut().unwrap();
        nodes.push(json!({"id": 9, "parent": 1, "children": [], "move_delta": step}));
        nodes.reverse();
    });
    let indented = format!("{:#}", serde_json::from_str::<Value>(ANALYSIS).unwrap());
    let older = changed(|document| {
        let mut nodes = document["nodes"].as_array().unwrap()[1..].to_vec();
        nodes[0]["parent"] = Value::Null;
        *document = json!({"tree": {"nodes": nodes}, "game_type": "MLP"});
    });
    let older = older
        .replace("\"id\"", "\"node_id\"")
        .replace("move_delta", "value");
    let windows = format!("\u{feff}{}", indented.replace('\n', "\r\n"));
    for text in [ANALYSIS, &with_variation, &indented, &windows, &older] {
        assert_eq!(strings(text), [READ], "{text}");
    }
    let empty = changed(|document| {
        document["nodes"][0]["children"] = json!([]);
        document["game_type"] = json!("Base");
    });
    assert_eq!(strings(&empty), ["Base;NotStarted;White[1]"]);
}

#[test]
fn a_broken_analysis_says_why() {
    for (text, cause) in [
        (
            ANALYSIS.replace("[4]", "[1]"),
            "node 1 is missing, or follows itself",
        ),
        (ANALYSIS.replace("[4]", "[77]"), "node 77 is missing"),
        (ANALYSIS.replace("bP-", "wQ-"), "move 4 (bQ wQ-)"),
        (
            ANALYSIS.replace("\"version\": 1", "\"version\": 2"),
            "only version 1",
        ),
        (ANALYSIS.replace("MLP", "XYZ"), "game_type: \"XYZ\""),
        (ANALYSIS[..300].to_owned(), "line 2"),
        ("{\"weights\": {}}".to_owned(), "no game found"),
    ] {
        let read = strings(&text);
        assert!(read.len() == 1 && read[0].contains(cause), "{read:?}");
    }
}
