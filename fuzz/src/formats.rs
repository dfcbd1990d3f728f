//! hivetune's `formats`, without the books.

#[path = "../../src/formats/atomic.rs"]
pub mod atomic;
#[path = "../../src/formats/lines.rs"]
pub mod lines;
#[path = "../../src/formats/records/mod.rs"]
pub mod records;
#[path = "../../src/formats/table.rs"]
pub mod table;
#[path = "../../src/formats/text.rs"]
pub mod text;
#[path = "../../src/formats/weights/mod.rs"]
pub mod weights;

pub use weights::export::{Export, FORMATS, Format, Provenance};
