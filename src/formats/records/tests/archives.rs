//! Zip archives of records.

use std::fs;
use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::*;

const OTHER: &str = "Base;InProgress;Black[1];wS1";

fn zipped(files: &[(&str, &[u8])], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::DEFAULT.compression_method(method);
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn shown(game: Result<Parsed, RecordError>) -> String {
    game.map_or_else(|error| error.to_string(), |game| game.as_written)
}

fn piped(bytes: &[u8]) -> Vec<String> {
    let mut games = Vec::new();
    read_stream("f", bytes, None, |game| games.push(shown(game)));
    games
}

#[test]
fn an_archive_reads_as_its_folder_would() {
    let files: [(&str, &[u8]); 7] = [
        ("may/b.SGF", SGF.as_bytes()),
        ("may/a.txt", OTHER.as_bytes()),
        ("__MACOSX/may/._b.SGF", b"\0\x05"),
        ("index.html", b"<p>"),
        ("settings.json", b"{\"a\": 1}"),
        ("z.pgn", b"1. wS1 2. wS2 wS1-"),
        ("zz.zip", b""),
    ];
    let read = piped(&zipped(&files, CompressionMethod::Deflated));
    assert_eq!(read[..2], [OTHER, GAME]);
    assert!(read[2].starts_with("f: z.pgn: line 1: move 2"), "{read:?}");
    assert!(
        read[3].starts_with("f: zz.zip: an archive inside"),
        "{read:?}"
    );
    assert_eq!(read.len(), 4);
}

#[test]
fn games_count_once_where_an_archive_lies_beside_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("a.sgf", SGF.as_bytes()), ("b.txt", OTHER.as_bytes())];
    let write = |name, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("a.sgf", SGF.as_bytes());
    write("games.zip", &zipped(&files, CompressionMethod::Deflated));
    write(
        "photos.zip",
        &zipped(&[("a.jpg", b"")], CompressionMethod::Stored),
    );
    write("champion.json", b"{\"weights\": {}}");
    let mut games = Vec::new();
    read(folder.path(), None, |game| games.push(shown(game)));
    assert_eq!(games, [GAME, OTHER]);
}

#[test]
fn a_damaged_empty_or_huge_archive_gives_an_error_and_no_game() {
    let whole = zipped(&[("a.txt", OTHER.as_bytes())], CompressionMethod::Stored);
    let place_of = |part: &[u8]| {
        whole
            .windows(part.len())
            .position(|bytes| bytes == part)
            .unwrap()
    };
    let with = |place: usize, bytes: &[u8]| {
        let mut changed = whole.clone();
        changed[place..][..bytes.len()].copy_from_slice(bytes);
        changed
    };
    let size = place_of(b"PK\x01\x02") + 24;
    for (bytes, cause) in [
        (whole[..40].to_vec(), "the zip archive cannot be read"),
        (with(place_of(b"wS1"), b"wA1"), "a.txt: Invalid checksum"),
        (
            with(size, &(2_u32 << 30).to_le_bytes()),
            "the limit of 1024 MB",
        ),
        (with(size, &5_u32.to_le_bytes()), "a.txt: "),
        (
            zipped(&[], CompressionMethod::Stored),
            "the archive has no records",
        ),
    ] {
        let read = piped(&bytes);
        assert!(read.len() == 1 && read[0].contains(cause), "{read:?}");
    }
}
