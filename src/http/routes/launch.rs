//! What starts an outside engine with an individual's values.

use axum::{extract::State, response::Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    arena::EngineSpec,
    http::{
        App, download,
        error::{ApiError, Result},
        extract::InRun,
    },
    store::IndividualId,
};

/// Plain text that starts an outside engine with its values.
#[derive(Serialize, ToSchema)]
pub struct Launch {
    /// For a shell of the server's platform.
    command: String,
    /// The variables that `command` takes from the shell, since their values may be secret.
    hidden_variables: Vec<String>,
    /// The name by which `command` reads the filled-in template, if it takes one.
    file: Option<String>,
    /// Where `command` starts the engine.
    directory: Option<String>,
    /// What the engine must be sent once it runs.
    option_commands: Vec<String>,
    /// What `{params}` stands for.
    params: String,
}

impl Launch {
    pub fn of(engine: &EngineSpec, id: IndividualId) -> Self {
        let public = engine.public();
        let hidden_variables = public.hidden_variables().cloned().collect();
        let file_name = file_name(engine, id);
        Self {
            command: public.shell_command(&file_name),
            hidden_variables,
            file: engine.file().map(|_| file_name),
            directory: engine.setup.directory.clone(),
            option_commands: engine.option_commands(),
            params: engine.setup.params.write(&engine.parameters()),
        }
    }
}

/// It differs from the template's own name, so that it replaces none of the user's files.
fn file_name(engine: &EngineSpec, id: IndividualId) -> String {
    format!("tuned-{id}-{}", engine.setup.file_name())
}

/// Gives an outside engine's template, filled in with an individual's values.
#[utoipa::path(get, path = "/api/individuals/{id}/engine-file", params(("id" = i64, Path)),
    responses((status = OK, body = String, content_type = "application/octet-stream")))]
pub async fn get_engine_file(
    State(app): State<App>,
    InRun(individual, _): InRun,
) -> Result<Response> {
    let id = individual.id;
    let stored = app.reader().load_individual(id).await?;
    let engine = stored
        .as_ref()
        .and_then(|(stored, _)| stored.agent.engine());
    let file = engine.and_then(|engine| Some((file_name(engine, id), engine.file()?)));
    let (name, contents) = file.ok_or_else(|| {
        ApiError::conflict(format!("individual {id} is no engine that takes a file"))
    })?;
    Ok(download::named_file(&name, download::BYTES, contents))
}
