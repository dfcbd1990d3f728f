//! What a form for a new run needs.

use std::collections::BTreeMap;

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use crate::{
    arena::PlayerSpec,
    http::{
        App,
        error::{ApiError, Result},
        extract::{Body, Params},
    },
    run::{
        Access, Form, RunConfig,
        config::{
            defaults::TUNE_GENERATIONS,
            keys::{self, Key},
        },
    },
};

#[derive(Serialize, ToSchema)]
pub struct Settings {
    fields: Vec<Key>,
    presets: Vec<Preset>,
    /// The outside engines that the operator allows, as yardsticks, in matches or to be tuned.
    /// `***` stands for the value of a variable, and the server fills it in.
    engines: Vec<String>,
    /// For each of those that has placeholders and no `@param`: the start values of its run file.
    engine_values: BTreeMap<String, Vec<EngineValue>>,
    /// The weights files, folders and books that the operator allows.
    files: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct EngineValue {
    name: String,
    value: f64,
}

#[derive(Serialize, ToSchema)]
struct Preset {
    name: &'static str,
    description: &'static str,
    /// Only the keys that it sets.
    #[schema(value_type = Object)]
    config: Value,
}

/// Explains the run file's keys, and lists presets and what a run may name.
#[utoipa::path(get, path = "/api/settings", responses((status = OK, body = Settings)))]
pub async fn get_settings(State(app): State<App>) -> Json<Settings> {
    let (engines, files) = match app.service.access() {
        Access::Listed {
            commands, files, ..
        } => (&commands[..], &files[..]),
        Access::Any => Default::default(),
    };
    let allowed = app.service.access().engines();
    let mut engine_values = BTreeMap::new();
    for (command, listed) in engines.iter().zip(allowed.listed()) {
        if PlayerSpec::of_engine(command)
            .is_ok_and(|(named, _)| named.values.is_empty() && listed.takes_values())
        {
            let values = listed
                .setup
                .names
                .iter()
                .cloned()
                .zip(listed.values.iter().copied());
            let values = values.map(|(name, value)| EngineValue { name, value });
            engine_values.insert(command.clone(), values.collect());
        }
    }
    Json(Settings {
        engine_values,
        fields: keys::all().to_vec(),
        presets: presets(),
        engines: engines.to_vec(),
        files: files
            .iter()
            .map(|path| path.display().to_string())
            .collect(),
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CheckParams {
    /// With `match`, the body is that of `POST /api/matches`.
    #[param(inline)]
    form: Option<FormName>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum FormName {
    Run,
    Match,
}

/// Checks the settings of a run or a match without starting it.
///
/// It builds no book and waits for no engine, so they may still be refused for those.
#[utoipa::path(post, path = "/api/settings/check", params(CheckParams), request_body = RunConfig,
    responses((status = NO_CONTENT, description = "No fault was found")))]
pub async fn check_settings(
    State(app): State<App>,
    Params(params): Params<CheckParams>,
    body: Body,
) -> Result<StatusCode> {
    let form = match params.form {
        Some(FormName::Run) | None => Form::Run,
        Some(FormName::Match) => Form::Match,
    };
    let faults = app.service.faults(form, body.parse()?).await?;
    match faults.first() {
        Some(first) => Err(ApiError::from(first.clone()).with_others(faults)),
        None => Ok(StatusCode::NO_CONTENT),
    }
}

/// If settings in JSON have been refused for one of their keys, it adds what else is wrong with them.
pub async fn with_all_faults<T>(
    app: &App,
    form: Form,
    body: &Body,
    result: Result<T>,
) -> Result<T> {
    match result {
        Err(first) if first.names_a_field() && !body.is_toml => {
            Err(first.with_others(app.service.faults(form, body.parse()?).await?))
        }
        result => result,
    }
}

fn presets() -> Vec<Preset> {
    let example = |name, text: &'static str| {
        let mut table: toml::Table = text.parse().unwrap_or_default();
        // Choosing a preset leaves the user's name for the run alone.
        table.remove("name");
        Preset {
            name,
            description: text
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("# "),
            config: json!(table),
        }
    };
    vec![
        example("Quick look", include_str!("../../../examples/quick.toml")),
        Preset {
            name: "Standard",
            description: "The default settings: a few minutes on two cores.",
            config: json!({"generations": TUNE_GENERATIONS}),
        },
        example(
            "Overnight",
            include_str!("../../../examples/overnight.toml"),
        ),
    ]
}
