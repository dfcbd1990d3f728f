//! Tables for a terminal.

use comfy_table::{CellAlignment, Table, presets};

const GAP: u16 = 2;

/// Which side of its column a cell keeps to.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// Lines up `rows`, of which a heading is simply the first. Every line ends with a line break.
/// Columns that `alignments` does not reach keep to the left.
pub fn table(
    alignments: &[Align],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        let cells: Vec<String> = row.into_iter().map(|cell| plain(cell.as_ref())).collect();
        table.add_row(cells);
    }
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, GAP));
        if let Some(Align::Right) = alignments.get(place) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

/// Control characters in other people's text would drive the terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_on_the_screen_and_cells_cannot_drive_it() {
        let rows = [["name", "games", "note"], ["蜂蜂蜂", "7", "a\n\u{1b}b"]];
        assert_eq!(
            table(&[Align::Left, Align::Right], rows),
            "name    games  note\n蜂蜂蜂      7  a  b\n"
        );
    }
}
