use std::fs;

use serde_json::{Value, json};

use crate::{server::Server, support::stderr};

#[test]
fn the_command_and_the_api_give_the_same_files_beside_a_live_server() {
    let server = Server::after(json!({}));
    let member = &server.json("/api/runs/1/standings")[0]["id"];
    for format in ["json", "mzinga", "profile", "csv"] {
        let champion = server
            .get(&format!("/api/runs/1/champion?format={format}"))
            .ok();
        assert_eq!(
            server.stdout(&format!("export --run latest --format {format}")),
            champion.text
        );
        let individual = server
            .get(&format!(
                "/api/individuals/{member}/weights?format={format}"
            ))
            .ok();
        assert_eq!(
            server.stdout(&format!("export --individual {member} --format {format}")),
            individual.text
        );
    }
    for (words, path) in [
        ("generations", "generations?format=csv"),
        (
            "standings --generation 2",
            "standings?generation=2&format=csv",
        ),
        (
            "games --generation 1 --format pgn",
            "games?generation=1&format=pgn",
        ),
    ] {
        let download = server.get(&format!("/api/runs/1/{path}")).ok();
        assert!(download.text.lines().count() > 3);
        assert_eq!(server.stdout(&format!("export {words}")), download.text);
    }
}

#[test]
fn exported_weights_and_games_read_back_unchanged() {
    let server = Server::after(json!({"generations": 8}));
    let member = &server.json("/api/runs/1/standings")[1]["id"];
    let weights = |words: String| {
        serde_json::from_str::<Value>(&server.stdout(&words)).unwrap()["weights"].clone()
    };
    let original = weights(format!("export --individual {member}"));
    for file in ["w.json", "w.xml", "w.csv"] {
        server.stdout(&format!("export --individual {member} --out {file}"));
        assert_eq!(
            weights(format!("export --from {file} --game-type base")),
            original,
            "{file}"
        );
    }

    let strings = server.stdout("export games --format strings");
    assert!(
        strings.lines().count() > 250,
        "a sheet should take several pages"
    );
    assert_eq!(server.json("/api/runs/1")["games"], strings.lines().count());
    for file in ["games.csv", "games.pgn", "games.txt"] {
        server.stdout(&format!("export games --out {file}"));
        assert_eq!(server.stdout(&format!("records {file}")), strings, "{file}");
    }
}

#[test]
fn exporting_into_a_mzinga_config_keeps_its_other_game_types() {
    let server = Server::after(json!({}));
    let member = &server.json("/api/runs/1/standings")[1]["id"];
    server.stdout("export --from hand --game-type Base+MLP --out config.xml");
    let of = |game_type: &str| {
        server.stdout(&format!("export --from config.xml --game-type {game_type}"))
    };
    let before = [of("Base"), of("Base+MLP")];
    server.stdout(&format!("export --individual {member} --out config.xml"));
    assert_ne!(of("Base"), before[0]);
    assert_eq!(of("Base+MLP"), before[1]);
}

#[test]
fn users_names_stay_text_in_headers_spreadsheets_and_metrics() {
    let weights = r#"{"format": 1, "features": "mzinga", "weights": {"Spider.InPlayWeight": 1}}"#;
    let yardsticks = json!([{"name": "=1+1", "content": weights}]);
    let proof =
        json!({"pairs": 1, "final_pairs": 1, "search": {"depth": 1}, "yardsticks": yardsticks});
    let server = Server::after(json!({"name": "a\"; b/ü", "proof": proof}));
    let games = server.get("/api/runs/1/games?format=csv&kind=final").ok();
    assert_eq!(
        games.header("content-disposition"),
        Some(
            "attachment; filename=\"a-b-_-games-kind-final.csv\"; \
             filename*=UTF-8''a%2Db%2D%C3%BC%2Dgames%2Dkind%2Dfinal%2Ecsv"
        )
    );
    assert!(games.text.contains(",'=1+1,"), "{}", games.text);
    assert!(server.get("/metrics").text.contains(r#"name="a\"; b/ü""#));
}

#[test]
fn an_export_that_cannot_be_made_says_why_and_spares_the_file() {
    let server = Server::after(json!({"features": "classic", "generations": 1}));
    server
        .get("/api/runs/1/champion?format=mzinga")
        .refused(409, None, "classic");
    server
        .get("/api/runs/1/champion?format=yaml")
        .refused(400, Some("format"), "json");
    fs::write(server.path("kept"), "kept").unwrap();
    for (words, code, cause) in [
        ("--format mzinga", 1, "classic"),
        ("--run 5", 1, "no run 5"),
        ("--individual 9999", 1, "no individual 9999"),
        ("--data nowhere", 1, "nowhere"),
        ("standings --generation 2", 1, "only 1 generation"),
        ("--format yaml", 2, "yaml"),
        ("generations --format pgn", 2, "only as csv"),
        ("--generation 1", 2, "--generation"),
    ] {
        let output = server.output(&format!("export {words} --out kept"));
        assert_eq!(output.status.code(), Some(code), "{words}");
        assert!(
            stderr(&output).contains(cause),
            "{words}: {}",
            stderr(&output)
        );
    }
    assert_eq!(fs::read_to_string(server.path("kept")).unwrap(), "kept");
}
