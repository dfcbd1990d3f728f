//! A template comes out as it went in, apart from its placeholders.

use std::fs;

use crate::{run, support::stderr};

const TEMPLATE: &str = "\u{feff}<!-- déjà -->\r\n<a q=\"{Ladybug.IsCoveredWeight.start}\"/>\n\r";

fn export(template: &[u8]) -> std::process::Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, template).unwrap();
    let path = file.path().to_str().unwrap();
    run(&["export", "--from", "weights.csv", "--template", path], "")
}

#[test]
fn a_template_keeps_its_byte_order_mark_and_its_line_endings() {
    let output = export(TEMPLATE.as_bytes());
    let expected = TEMPLATE.replace("{Ladybug.IsCoveredWeight.start}", "-3");
    assert_eq!(output.stdout, expected.as_bytes(), "{}", stderr(&output));
}

#[test]
fn a_template_in_another_encoding_is_refused() {
    let wide: Vec<u8> = TEMPLATE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&wide[..], &encoding_rs::WINDOWS_1252.encode(TEMPLATE).0] {
        let output = export(bytes);
        assert!(stderr(&output).contains("its encoding must be UTF-8"));
        assert!(output.stdout.is_empty() && !output.status.success());
    }
}
