//! Rules about the project's own files.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            found.push(path);
        }
    }
    found
}

/// The modules in each row of the table in docs/architecture.md.
fn layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Layer"));
    let modules = |row: &str| {
        let cell = row.split('|').nth(2).unwrap().split(',');
        cell.map(|name| name.trim_matches([' ', '`']).to_owned())
            .collect::<Vec<_>>()
    };
    let rows = table.skip(2).take_while(|line| line.starts_with('|'));
    rows.map(modules).collect()
}

/// The first name of each path that begins with `root`, also within braces.
fn used(code: &str, root: &str) -> BTreeSet<String> {
    let name = |text: &str| {
        let letters = text.trim_start().chars();
        String::from_iter(letters.take_while(|c| c.is_alphanumeric() || *c == '_'))
    };
    let mut names = BTreeSet::new();
    for rest in code.split(root).skip(1) {
        names.insert(name(rest));
        let mut depth = 0;
        for (index, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => _ = names.insert(name(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

#[test]
fn paths_are_found_within_braces() {
    let code = "use crate::{\n a::{x, y},\n b,\n};\nfn f() { crate::c::g(d, e) }";
    assert_eq!(
        used(code, "crate::").into_iter().collect::<Vec<_>>(),
        ["a", "b", "c"]
    );
}

#[test]
fn a_module_uses_only_those_above_it_and_the_pure_ones_do_no_io() {
    for source in ["src", "crates/core/src", "crates/learn/src"] {
        check_layers(&Path::new(ROOT).join(source));
    }
}

fn check_layers(source: &Path) {
    let layers = layers();
    let row = |module: &str| {
        layers
            .iter()
            .position(|row| row.iter().any(|name| name == module))
    };
    for file in files(source, "rs") {
        let path = file.strip_prefix(source).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = row(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let text = fs::read_to_string(&file).unwrap();
        let lines = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let code = lines.into_iter().collect::<Vec<_>>().join("\n");
        // From a module's own file, `super` is the crate.
        let is_top = path.iter().count() == 1 || path == Path::new(module).join("mod");
        let head = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        assert!(!(is_top && head.contains("super::")), "{path:?} uses super");
        for other in used(&code, "crate::") {
            let is_above = row(&other).is_some_and(|row| row < own);
            assert!(other == module || is_above, "{path:?} uses {other}");
        }
        if Some(own) < row("formats") && module != "model_file" {
            let std = used(&code, "std::");
            for impure in ["fs", "io", "net", "process", "time"] {
                assert!(!std.contains(impure), "{path:?} uses std::{impure}");
            }
            assert!(!code.contains("tokio"), "{path:?} uses tokio");
        }
        assert!(
            module == "store" || !code.contains("sqlx"),
            "{path:?} has SQL"
        );
    }
}

#[test]
fn the_links_of_the_manual_lead_somewhere() {
    let root = Path::new(ROOT);
    let mut pages = files(&root.join("docs"), "md");
    pages.extend(["README.md", "CHANGELOG.md", "weights/README.md"].map(|name| root.join(name)));
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            assert!(target.exists(), "{page:?}: {link}");
            let names = |heading: &str| {
                let words = heading.trim_start_matches('#').trim().to_lowercase();
                let kept = |c: &char| c.is_alphanumeric() || *c == '-';
                String::from_iter(words.replace(' ', "-").chars().filter(kept)) == anchor
            };
            if !anchor.is_empty() {
                let target = fs::read_to_string(target).unwrap();
                let mut headings = target.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(names), "{page:?}: {link}");
            }
        }
    }
}

#[test]
fn every_shipped_model_has_its_run_file() {
    let weights = Path::new(ROOT).join("weights");
    for model in files(&weights, "json") {
        let name = model.file_name().unwrap();
        let run_file = weights.join("runs").join(name).with_extension("toml");
        assert!(run_file.is_file(), "{run_file:?}");
    }
}
