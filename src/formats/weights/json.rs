//! Our own weights file. The core reads and writes it.

use hivetune_core::model_file::ModelFile;

use super::export::{Export, ExportError};
use crate::eval::Model;

pub(super) fn write(export: &Export) -> Result<String, ExportError> {
    Ok(document(export, export.values.clone().into()))
}

pub(super) fn write_model(export: &Export<Model>) -> String {
    document(export, export.values.clone())
}

fn document<T>(export: &Export<T>, model: Model) -> String {
    let file = ModelFile {
        model,
        game_type: Some(export.game_type),
        provenance: export.provenance.to_json(),
    };
    file.to_json()
}
