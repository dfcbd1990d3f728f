//! Individuals, their ancestry and their weights as files.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{
    IntoParams, ToSchema,
    openapi::{Object, ObjectBuilder, Type},
};

use super::{
    launch::Launch,
    networks::NetworkDetail,
    weights::{self, WeightEffect},
};
use crate::{
    arena::hide_secrets_in_export,
    eval::Margins,
    formats::{FORMATS, Format, Tuned, Values},
    http::{
        App, download,
        error::{ApiError, Result},
        extract::{InRun, Params, within},
        listing::{Listing, Offset, PageSize},
    },
    store::query::{ContestSummary, Individual, IndividualFilter, RunRow},
};

const MOST_ANCESTORS: usize = 200;
const MOST_CONTESTS: u32 = 50;

/// Lists a run's individuals, oldest first.
#[utoipa::path(get, path = "/api/runs/{id}/individuals", params(("id" = i64, Path), IndividualFilter, PageSize, Offset),
    responses((status = OK, body = [Individual])))]
pub async fn list_individuals(
    State(app): State<App>,
    run: RunRow,
    listing: Listing<IndividualFilter>,
) -> Result<Response> {
    Ok(listing.reply(
        app.reader()
            .individuals(run.id, listing.filter, listing.page)
            .await?,
    ))
}

#[derive(Serialize, ToSchema)]
pub struct IndividualDetail {
    #[serde(flatten)]
    individual: Individual,
    run_name: String,
    game_type: String,
    features: String,
    /// The export formats that can hold its weights.
    formats: Vec<&'static str>,
    /// The newest contests and matches that it has played in, as A or as an opponent. In a match
    /// of more than two players it is A, and the results are those of its own games.
    contests: Vec<ContestSummary>,
    /// How many positions the effects were measured on.
    positions: usize,
    weights: Option<Vec<WeightEffect>>,
    /// Null unless it has a network beside its weights.
    network: Option<NetworkDetail>,
    /// Null unless it is an outside engine that its run tunes.
    options: Option<Vec<EngineOption>>,
    /// Null unless it is an outside engine.
    launch: Option<Launch>,
    /// Those of its selective search. Null unless it has weights.
    margins: Option<Vec<Margin>>,
}

#[derive(Serialize, ToSchema)]
struct Margin {
    name: &'static str,
    value: i32,
    default: i32,
}

fn margins(margins: &Margins) -> Vec<Margin> {
    let declared = Margins::TABLE.iter().zip(margins.values());
    let margins = declared.map(|(declared, value)| Margin {
        name: declared.name,
        value,
        default: declared.default,
    });
    margins.collect()
}

#[derive(Serialize, ToSchema)]
struct EngineOption {
    name: String,
    value: String,
}

/// Shows an individual with its weights and their effect on the score.
#[utoipa::path(get, path = "/api/individuals/{id}", params(("id" = i64, Path)),
    responses((status = OK, body = IndividualDetail)))]
pub async fn get_individual(
    State(app): State<App>,
    InRun(individual, run): InRun,
) -> Result<Json<IndividualDetail>> {
    let mut detail = IndividualDetail {
        game_type: run.game_type.to_string(),
        features: run.features.to_string(),
        formats: Vec::new(),
        contests: app
            .reader()
            .own_contests(&individual, MOST_CONTESTS)
            .await?,
        positions: 0,
        weights: None,
        network: None,
        options: None,
        launch: None,
        margins: None,
        run_name: run.name.clone(),
        individual,
    };
    let stored = app.reader().load_individual(detail.individual.id).await?;
    let engine = stored
        .as_ref()
        .and_then(|(stored, _)| stored.agent.engine());
    detail.launch = engine.map(|engine| Launch::of(engine, detail.individual.id));
    let Some(values) = stored.and_then(|(individual, _)| individual.values()) else {
        return Ok(Json(detail));
    };
    detail.formats = values.formats();
    match values {
        Values::Model(model) => {
            // A yardstick's set may differ from its run's.
            detail.features = model.set().to_string();
            detail.margins = Some(margins(&model.margins));
            if !model.margins.is_default() {
                // The other formats would leave them out.
                detail.formats = vec![Format::json().name];
            }
            let positions = weights::sample_positions(app.reader(), &run).await?;
            detail.positions = positions.len();
            let explain = move || {
                let effects = weights::effects(&model.weights, run.game_type, &positions);
                (Some(effects), NetworkDetail::of(&model, &positions))
            };
            (detail.weights, detail.network) = tokio::task::spawn_blocking(explain).await?;
        }
        Values::Options(options) => {
            let option = |(name, value)| EngineOption { name, value };
            detail.options = Some(options.values.into_iter().map(option).collect());
        }
    }
    Ok(Json(detail))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct AncestryParams {
    /// How many generations back.
    #[param(minimum = 1, maximum = 50, default = 4)]
    depth: Option<u32>,
}

/// Lists an individual and up to 199 of its ancestors, nearest first.
#[utoipa::path(get, path = "/api/individuals/{id}/ancestry", params(("id" = i64, Path), AncestryParams),
    responses((status = OK, body = [Individual])))]
pub async fn get_ancestry(
    State(app): State<App>,
    InRun(individual, _): InRun,
    Params(params): Params<AncestryParams>,
) -> Result<Json<Vec<Individual>>> {
    let depth = within("depth", params.depth, 4, 1..=50)?;
    Ok(Json(
        app.reader()
            .ancestry(individual, depth, MOST_ANCESTORS)
            .await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ExportParams {
    #[param(schema_with = format_names)]
    format: Option<String>,
}

fn format_names() -> Object {
    let names = FORMATS.iter().map(|format| format.name);
    ObjectBuilder::new()
        .schema_type(Type::String)
        .enum_values(Some(names))
        .default(Some("json".into()))
        .build()
}

impl ExportParams {
    fn file(&self, mut champion: Tuned) -> Result<Response> {
        hide_secrets_in_export(&mut champion.values);
        let format = Format::find(self.format.as_deref().unwrap_or("json"))
            .map_err(|error| ApiError::parameter("format", error))?;
        let text = champion.write(format).map_err(ApiError::conflict)?;
        let stem = if format.name == "profile" {
            format!("{} profile", champion.name)
        } else {
            champion.name.clone()
        };
        Ok(download::file(
            &stem,
            format.extension,
            format.media_type,
            text,
        ))
    }
}

/// Gives the weights of a run's champion as a file, with their provenance.
#[utoipa::path(get, path = "/api/runs/{id}/champion", params(("id" = i64, Path), ExportParams),
    responses((status = OK, content((Object = "application/json"), (String = "application/xml"), (String = "text/csv")))))]
pub async fn export_champion(
    State(app): State<App>,
    run: RunRow,
    Params(params): Params<ExportParams>,
) -> Result<Response> {
    let champion = app.reader().champion(run.id).await?;
    params.file(
        champion
            .ok_or_else(|| ApiError::conflict(format!("run {} has no champion yet", run.id)))?,
    )
}

/// Gives an individual's weights as a file, with their provenance.
#[utoipa::path(get, path = "/api/individuals/{id}/weights", params(("id" = i64, Path), ExportParams),
    responses((status = OK, content((Object = "application/json"), (String = "application/xml"), (String = "text/csv")))))]
pub async fn export_individual(
    State(app): State<App>,
    InRun(individual, _): InRun,
    Params(params): Params<ExportParams>,
) -> Result<Response> {
    let weights = app.reader().exportable(individual.id).await?;
    params.file(weights.ok_or_else(|| {
        ApiError::conflict(format!(
            "individual {} plays without weights",
            individual.id
        ))
    })?)
}
