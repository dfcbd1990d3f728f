use std::fs;

use rand::RngExt;

use super::export::{Export, Provenance};
use super::format::{FORMATS, Format};
use super::*;
use crate::eval::{FeatureSet, Weights};
use crate::hive::GameType;
use crate::seed;

const CONFIG: &str = include_str!("../../../tests/files/samples/config.xml");
const JSON: &str = include_str!("../../../tests/files/samples/weights.json");
const CSV: &str = include_str!("../../../tests/files/samples/weights.csv");
const QUEEN: &str = "QueenBee.EnemyNeighborWeight";
const LADYBUG: &str = "Ladybug.IsCoveredWeight";

fn read(text: &str, game_type: &str) -> Result<Loaded, WeightsError> {
    WeightsFile::parse("f", text)?.for_game(game_type.parse().unwrap())
}

fn weight(loaded: &Loaded, name: &str) -> (f64, f64) {
    let weight = loaded
        .model
        .weights
        .get(loaded.model.weights.set().find(name).unwrap());
    (weight.start, weight.end)
}

/// Weights of every magnitude, with a name that tries to break out of each format.
fn with_export<T>(set: FeatureSet, game_type: GameType, act: impl FnOnce(&Export) -> T) -> T {
    let mut random = seed::stream(1, "weights", [0, 0]);
    let mut gene = |_| random.random_range(-1.0..1.0) * 10_f64.powi(random.random_range(-20..20));
    let genes: Vec<f64> = set
        .features_of(game_type)
        .flat_map(|feature| [feature.scale; 2])
        .collect::<Vec<_>>()
        .into_iter()
        .map(&mut gene)
        .collect();
    let name = "a ---> é🐝 <b>&\"\u{1}\n";
    act(&Export {
        name,
        values: &Weights::from_genes(set, game_type, &genes),
        game_type,
        provenance: &Provenance {
            run: Some(name.into()),
            elo: Some(12.5),
            ..Provenance::default()
        },
    })
}

/// What a file that held `old` holds once weights for `game_type` are saved into it.
fn merged(old: &[u8], game_type: &str) -> Result<Vec<u8>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, old).unwrap();
    with_export(FeatureSet::Mzinga, game_type.parse().unwrap(), |export| {
        if let Err(error) = Format::find("mzinga").unwrap().save(export, file.path()) {
            assert_eq!(fs::read(&file).unwrap(), old);
            return Err(error.to_string());
        }
        let loaded = load(file.path().to_str().unwrap(), export.game_type).unwrap();
        assert!(loaded.model.weights == *export.values);
        assert!(
            loaded
                .warnings
                .iter()
                .all(|warning| warning.contains("not UTF-8"))
        );
        Ok(fs::read(&file).unwrap())
    })
}

#[test]
fn every_format_reads_back_bit_for_bit() {
    for (set, game_type) in FeatureSet::ALL
        .into_iter()
        .flat_map(|set| GameType::ALL.map(|of| (set.clone(), of)))
    {
        with_export(set.clone(), game_type, |export| {
            for format in FORMATS {
                if format.extension == "xml" && set != FeatureSet::Mzinga {
                    let error = format.write(export).unwrap_err().to_string();
                    assert!(error.contains("which has no feature"), "{error}");
                    continue;
                }
                let loaded = read(&format.write(export).unwrap(), &game_type.to_string()).unwrap();
                assert!(loaded.model.weights == *export.values, "{}", format.name);
                assert!(loaded.warnings.is_empty());
            }
        });
    }
}

#[test]
fn json_has_the_known_provenance_and_the_version() {
    let write = |export: &Export| FORMATS[0].write(export).unwrap();
    let text = with_export(FeatureSet::Mzinga, GameType::BASE, write);
    let provenance = &serde_json::from_str::<serde_json::Value>(&text).unwrap()["provenance"];
    assert_eq!(provenance["elo"], 12.5);
    assert_eq!(provenance["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(provenance.get("seed"), None);
}

#[test]
fn a_plain_number_is_both_weights_and_a_missing_one_is_zero() {
    let loaded = read(JSON, "Base+LP").unwrap();
    assert_eq!(weight(&loaded, "SoldierAnt.InPlayWeight"), (0.5, 0.5));
    assert_eq!(weight(&loaded, LADYBUG), (-3.0, -15.0));
    assert_eq!(weight(&loaded, QUEEN), (0.0, 0.0));
}

#[test]
fn weights_for_another_game_type_play_with_a_warning() {
    let warning = "f: no weights for Base+ML, so those for Base+LP are used, with 0 for Mosquito";
    assert_eq!(read(JSON, "Base+ML").unwrap().warnings, [warning]);
    let loaded = read(CONFIG, "Base+M").unwrap();
    assert_eq!(weight(&loaded, QUEEN), (-8.5, -9.25));
    assert!(loaded.warnings[0].contains("those for Base are used"));
    let own = read(CONFIG, "Base+LP").unwrap();
    assert_eq!(
        (weight(&own, QUEEN), weight(&own, LADYBUG)),
        ((0.0, 0.0), (-3.0, -15.0))
    );
}

#[test]
fn older_configs_apply_to_any_game_type_and_their_repeats_add_up() {
    let text = format!(
        "<Mzinga.Engine><GameAI><MetricWeights><Maximizing.{QUEEN}>2</Maximizing.{QUEEN}>\
         <{QUEEN}> 3 </{QUEEN}></MetricWeights></GameAI></Mzinga.Engine>"
    );
    let loaded = read(&text, "Base+MLP").unwrap();
    assert_eq!(
        (weight(&loaded, QUEEN), loaded.warnings.len()),
        ((5.0, 5.0), 0)
    );
}

#[test]
fn csv_reads_as_a_spreadsheet_saves_it() {
    let saved = "sep=;\nMy weights;;\n\nEnd; Feature ;Start;Game type\n-15;ladybug.iscoveredweight;-3;base+pl\n;;;\n\
                 0,5;SoldierAnt.InPlayWeight;5,00E-01;\n-2.000;Beetle.InPlayWeight;1.250,75;\n";
    let [saved, clean] = [saved, CSV].map(|text| read(text, "Base+LP").unwrap());
    assert!(saved.model.weights == clean.model.weights);
    assert_eq!(weight(&saved, "Beetle.InPlayWeight"), (1250.75, -2000.0));
}

#[test]
fn a_row_that_starts_with_a_hash_is_read_if_it_names_a_feature() {
    for text in [
        format!("rank,feature,start,end\n#1,{QUEEN},-8,-9\n2,{LADYBUG},3,3"),
        format!("#,feature,start,end\n1,{QUEEN},-8,-9\n2,{LADYBUG},3,3"),
        format!("note;feature;start;end\n#N/A;{QUEEN};-8;-9\n#REF!;{LADYBUG};3;3"),
        format!("# feature\tstart\tend\n{QUEEN}\t-8\t-9\n# a note\n{LADYBUG}\t3\t3"),
        format!(
            "# feature, weight\nfeature;start;end\n{QUEEN};-8;-9\n# tuned; in 2019\n{LADYBUG};3;3"
        ),
    ] {
        let loaded = read(&text, "Base+L").unwrap();
        let weights = [QUEEN, LADYBUG].map(|name| weight(&loaded, name));
        assert_eq!(weights, [(-8.0, -9.0), (3.0, 3.0)], "{text}");
        assert!(loaded.warnings.is_empty(), "{text}");
    }
}

#[test]
fn a_row_of_weights_is_never_dropped_in_silence() {
    let table = |row: &str| format!("feature,start,end\n{QUEEN},1,2\n{row}\n");
    for (text, expected) in [
        (table("#N/A,-8,-9"), "line 3: \"#N/A\" is not a feature"),
        (table("#REF!,#REF!,#REF!"), "line 3: \"#REF!\""),
        (
            format!("feature,weight,note\n{QUEEN},1,\"my idea\n{LADYBUG},3,x"),
            "line 2: a quote opens a cell and is never closed",
        ),
        (
            format!("weight,feature\n#DIV/0!,{QUEEN}"),
            "is not a number",
        ),
        ("n,feature,weight\n#1,Quen,1e3".into(), "line 2: \"Quen\""),
    ] {
        let error = read(&text, "Base").unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let loaded = read(&table(&format!("# {LADYBUG},3,3")), "Base+L").unwrap();
    assert_eq!(weight(&loaded, LADYBUG), (0.0, 0.0));
    let warning = format!("f: line 3: {LADYBUG} is left out");
    assert!(loaded.warnings[0].starts_with(&warning), "{loaded:?}");
}

#[test]
fn columns_that_could_be_the_same_one_are_named() {
    for (header, expected) in [
        (
            "feature,start 2019,end 2019,start 2021,end 2021",
            "2 (\"start 2019\") and 4 (\"start 2021\")",
        ),
        ("feature,start,end,End", "3 (\"end\") and 4 (\"End\")"),
        ("feature,weight,weight 2", "could be weight"),
        ("feature,weight,feature_2", "could be feature"),
        ("feature,weight,game type,game_type", "4 (\"game_type\")"),
    ] {
        let error = read(&format!("{header}\n{QUEEN},1,2"), "Base").unwrap_err();
        let error = error.to_string();
        assert!(error.contains("line 1: the columns"), "{error}");
        assert!(error.contains(expected), "{error}");
    }
    let renamed = format!("feature,old start,old end,start 2021,end 2021\n{QUEEN},1,2,3,4");
    assert_eq!(weight(&read(&renamed, "Base").unwrap(), QUEEN), (3.0, 4.0));
}

#[test]
fn a_file_in_a_windows_code_page_gives_the_same_weights_and_a_warning() {
    let french = format!("Poids réglés\n{}", CSV.replace(',', ";"));
    for (clean, saved) in [
        (CSV, french),
        (CONFIG, CONFIG.replace("<GameAI>", "<GameAI><!-- déjà -->")),
        (JSON, JSON.replace("sample", "été")),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, encoding_rs::WINDOWS_1252.encode(&saved).0).unwrap();
        let loaded = load(file.path().to_str().unwrap(), "Base+LP".parse().unwrap()).unwrap();
        assert!(loaded.model.weights == read(clean, "Base+LP").unwrap().model.weights);
        assert!(loaded.warnings[0].contains("not UTF-8"), "{loaded:?}");
    }
}

#[test]
fn a_number_that_a_code_page_hides_is_refused_with_the_encoding_as_its_cause() {
    let saved = crate::formats::text::decode(b"feature;weight\nSpider.InPlayWeight;1\xa0250,75");
    let error = read(&saved, "Base").unwrap_err().to_string();
    assert!(
        error.contains("line 2: Spider.InPlayWeight") && error.contains("not UTF-8"),
        "{error}"
    );
}

#[test]
fn mistakes_are_named() {
    for (text, expected) in [
        (
            CONFIG.replace("Ladybug.", "Ladybird."),
            "line 13: \"Ladybird.IsCoveredWeight\"",
        ),
        (
            JSON.replace("Ladybug.", "Ladybird."),
            "did you mean Ladybug.IsCoveredWeight?",
        ),
        (
            CONFIG.replace("-8.5", "NaN"),
            "line 7: QueenBee.EnemyNeighborWeight is NaN",
        ),
        (
            JSON.replace("0.5", "NaN"),
            "weights.SoldierAnt.InPlayWeight",
        ),
        (
            CSV.replace("-15", "NaN"),
            "line 2: Ladybug.IsCoveredWeight is NaN",
        ),
        (CSV.replace("0.5", "0,5"), "more cells than the header"),
        (CSV.replace("-15", ""), "a cell is empty"),
        (
            JSON.replace("SoldierAnt.InPlayWeight", LADYBUG),
            "is given twice",
        ),
        (JSON.replace("\"end\"", "\"finish\""), "finish"),
        (JSON.replace("game_type", "gametype"), "gametype"),
        (
            JSON.replace("\"format\": 1", "\"format\": 5, \"new\": 0"),
            "format is 5",
        ),
        (JSON.replace("mzinga", "classic"), "but of the mzinga set"),
        (
            CONFIG.replace("\"Base\"", "\"Base+L\""),
            "no weights for Base+M or Base, only for Base+L, Base+LP",
        ),
        (
            CONFIG.replace("EndMetricWeights", "EndWeights"),
            "<EndWeights> holds weights",
        ),
        (CONFIG.replace("GameType", "Type"), "did you mean GameType?"),
        (
            CONFIG.replace("</MzingaEngine>", ""),
            "ends before <MzingaEngine> is closed",
        ),
        ("<a>".repeat(1000), "deeper than 32"),
        (
            "<!DOCTYPE a [<!ENTITY b \"c\">]><a>&b;</a>".into(),
            "unknown entity &b;",
        ),
        (" ".repeat(5 << 20), "limit of 4 MB"),
        ("{\0}\0".into(), "line 1 column 2"),
        ("hello".into(), "not a weights file"),
    ] {
        let error = read(&text, "Base+M").unwrap_err().to_string();
        assert!(
            error.starts_with("f: ") && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn a_merge_replaces_one_game_type_and_keeps_every_other_byte() {
    let old = format!("\u{feff}{}", CONFIG.replace('\n', "\r\n"));
    let new = merged(old.as_bytes(), "Base+LP").unwrap();
    let (head, _) = old.split_once("GameType=\"Base+LP\"").unwrap();
    let text = String::from_utf8(new.clone()).unwrap();
    assert!(
        text.starts_with(head)
            && text.ends_with(
                ">False</UseNullAspirationWindow>\r\n  </GameAI>\r\n</MzingaEngine>\r\n"
            )
    );
    assert_eq!(text.matches("GameType=\"Base+LP\"").count(), 2);
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert_eq!(merged(&new, "Base+LP").unwrap(), new);

    let added = String::from_utf8(merged(CONFIG.as_bytes(), "Base+M").unwrap()).unwrap();
    assert!(added.starts_with(CONFIG.split_once("  </GameAI>").unwrap().0));
    let wide: Vec<u8> = old.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(merged(&wide, "Base").unwrap().starts_with(&wide[..100]));
}

#[test]
fn a_merge_keeps_the_bytes_of_any_encoding_and_adds_only_ascii() {
    let every_byte: Vec<_> = (0x80..=0xff).collect();
    for comment in [&every_byte, "déjà ничья".as_bytes()] {
        let head = [b"<M><GameAI><!-- ", comment, b" -->"].concat();
        let new = merged(&[&head, &b"</GameAI></M>"[..]].concat(), "Base").unwrap();
        assert!(new.strip_prefix(head.as_slice()).unwrap().is_ascii());
    }
    let damaged = merged(b"\xef\xbb\xbf<M><!-- \xe9 --><GameAI/></M>", "Base");
    assert!(damaged.unwrap_err().contains("marked as UTF-8"));
}

#[test]
fn a_merge_leaves_a_config_that_mzinga_can_read() {
    let older =
        format!("<M><GameAI><MetricWeights><{QUEEN}>2</{QUEEN}></MetricWeights></GameAI></M>");
    let new = String::from_utf8(merged(older.as_bytes(), "Base+M").unwrap()).unwrap();
    assert!(!new.contains("<MetricWeights"));
    assert_eq!(weight(&read(&new, "Base").unwrap(), QUEEN), (2.0, 2.0));
    let new = String::from_utf8(merged(b"<M><GameAI/></M>", "Base+M").unwrap()).unwrap();
    assert_eq!(new.matches("GameType=\"Base\"").count(), 2);
}

#[test]
fn a_merge_refuses_a_file_that_is_no_config() {
    for old in [JSON, "<Profile/>"] {
        let error = merged(old.as_bytes(), "Base").unwrap_err();
        assert!(error.contains("is left as it is"), "{error}");
    }
}

#[test]
fn a_folder_gives_its_best_rated_profiles_first() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    for (name, rating) in [("low", 1100), ("top", 1300)] {
        let profile = format!(
            "<Profile><Name>{name} &amp; co</Name><MetricWeights><{QUEEN}>1</{QUEEN}></MetricWeights>\
             <Records><Record GameType=\"Base\" EloRating=\"{rating}\"/></Records></Profile>"
        );
        write(&format!("{name}.XML"), &profile);
    }
    write("a.json", JSON);
    write("notes.txt", "not weights");
    let starts = |set| load_starts(folder.path().to_str().unwrap(), GameType::BASE, set);
    let loaded = starts(FeatureSet::Mzinga).unwrap();
    let names: Vec<&str> = loaded.iter().map(|start| start.name.as_str()).collect();
    assert_eq!(names, ["top & co", "low & co", "a"]);
    let queen = loaded[0]
        .model
        .weights
        .get(FeatureSet::Mzinga.find(QUEEN).unwrap());
    assert_eq!((queen.start, queen.end), (1.0, 1.0));
    let error = starts(FeatureSet::Classic).unwrap_err().to_string();
    assert!(
        error.contains("top.XML: mzinga weights cannot be converted"),
        "{error}"
    );
}

#[test]
fn hand_starts_a_run_of_any_set() {
    for set in FeatureSet::ALL {
        let starts = load_starts("Hand", GameType::MLP, set.clone()).unwrap();
        assert!(starts[0].model.weights == Weights::hand(set));
    }
}

#[test]
fn the_shipped_mzinga_config_holds_the_champion_of_each_game_type() {
    let text = include_str!("../../../weights/MzingaEngineConfig.xml");
    let config = WeightsFile::parse("config", text).unwrap();
    for game_type in GameType::ALL {
        let champion = crate::eval::Model::champion_of(&FeatureSet::Mzinga, game_type);
        assert_eq!(config.for_game(game_type).unwrap().model, champion);
    }
}
