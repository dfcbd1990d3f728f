//! One file for each resource. The OpenAPI document is made from the same handlers as the router.

mod analysis;
mod contests;
mod events;
mod explore;
mod games;
mod generations;
mod individuals;
mod judge;
mod ladder;
mod launch;
mod layout;
mod matches;
mod metrics;
mod networks;
mod openings;
mod parameters;
mod positions;
mod replay;
mod runs;
mod settings;
mod status;
mod summary;
mod trajectories;
mod weights;
mod worth;

pub use self::{
    matches::Match,
    status::Worker,
    summary::{Champion, Run},
};
use axum::{
    Router,
    body::Bytes,
    http::{Method, StatusCode, header},
    routing::get,
};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
    },
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{App, error::ApiError, listing::ListFormat};
use crate::store::query::{OpeningOrder, PlayerResult};

#[derive(OpenApi)]
#[openapi(
    info(description = "Starts, steers and reads tuning runs. Lists are JSON arrays, with the total in \
        `X-Total-Count` and the next page in `Link`. Writes need the token if the server has one."),
    // utoipa collects the schemas of bodies by itself, but not those of parameters.
    components(schemas(ApiError, ListFormat, OpeningOrder, PlayerResult, openings::Direction, games::GameFormat, replay::Side))
)]
struct Document;

pub fn router() -> Router<App> {
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(runs::list_runs, runs::create_run))
        .routes(routes!(runs::get_run, runs::change_run, runs::delete_run))
        .routes(routes!(runs::pause_run))
        .routes(routes!(runs::resume_run))
        .routes(routes!(runs::stop_run))
        .routes(routes!(runs::measure_run))
        .routes(routes!(ladder::get_ladder))
        .routes(routes!(parameters::get_parameters))
        .routes(routes!(runs::extend_run))
        .routes(routes!(runs::clone_run))
        .routes(routes!(runs::get_run_file))
        .routes(routes!(generations::list_generations))
        .routes(routes!(generations::get_curves))
        .routes(routes!(generations::list_standings))
        .routes(routes!(generations::get_cross_table))
        .routes(routes!(individuals::list_individuals))
        .routes(routes!(individuals::get_individual))
        .routes(routes!(individuals::get_ancestry))
        .routes(routes!(individuals::export_champion))
        .routes(routes!(individuals::export_individual))
        .routes(routes!(launch::get_engine_file))
        .routes(routes!(weights::list_features))
        .routes(routes!(worth::get_worth))
        .routes(routes!(trajectories::get_trajectories))
        .routes(routes!(games::list_games))
        .routes(routes!(replay::get_game))
        .routes(routes!(replay::get_terms))
        .routes(routes!(analysis::analyse_game))
        .routes(routes!(analysis::read_record))
        .routes(routes!(explore::explore_position))
        .routes(routes!(explore::stream_lines))
        .routes(routes!(explore::find_reply))
        .routes(routes!(openings::get_book))
        .routes(routes!(openings::list_openings))
        .routes(routes!(contests::list_contests))
        .routes(routes!(matches::list_matches, matches::start_match))
        .routes(routes!(
            matches::get_match,
            matches::change_match,
            matches::delete_match
        ))
        .routes(routes!(matches::pause_match))
        .routes(routes!(matches::resume_match))
        .routes(routes!(matches::extend_match))
        .routes(routes!(matches::list_match_games))
        .routes(routes!(matches::stop_match))
        .routes(routes!(events::stream_all_events))
        .routes(routes!(events::stream_run_events))
        .routes(routes!(events::list_log))
        .routes(routes!(settings::get_settings))
        .routes(routes!(settings::check_settings))
        .routes(routes!(status::get_health))
        .routes(routes!(status::get_status))
        .routes(routes!(status::list_workers))
        .routes(routes!(status::get_scheduler_trace))
        .routes(routes!(metrics::get_metrics))
        .split_for_parts();
    add_what_all_routes_share(&mut document);
    let document = Bytes::from(document.to_json().unwrap_or_default());
    router
        .route(
            "/api/openapi.json",
            get(([(header::CONTENT_TYPE, "application/json")], document)),
        )
        .method_not_allowed_fallback(async |method: Method| {
            ApiError::new(
                StatusCode::METHOD_NOT_ALLOWED,
                format!("this route does not take {method}"),
            )
        })
}

fn add_what_all_routes_share(document: &mut openapi::OpenApi) {
    let components = document.components.get_or_insert_default();
    components.add_security_scheme(
        "token",
        SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)),
    );
    let error = ResponseBuilder::new()
        .description("The request failed")
        .content(
            "application/json",
            Content::new(Some(Ref::from_schema_name("Error"))),
        )
        .build();
    let optional_token = vec![
        SecurityRequirement::new("token", [""; 0]),
        SecurityRequirement::default(),
    ];
    for (path, item) in &mut document.paths.paths {
        let stores = !path.starts_with("/api/analysis");
        let operations = [
            (&mut item.get, false),
            (&mut item.post, stores),
            (&mut item.patch, true),
            (&mut item.delete, true),
        ];
        for (operation, writes) in operations {
            if let Some(operation) = operation {
                describe_success(operation);
                operation
                    .responses
                    .responses
                    .insert("default".into(), error.clone().into());
                operation.security = writes.then(|| optional_token.clone());
            }
        }
    }
}

/// OpenAPI requires a description of every response. Most say no more than their operation does.
fn describe_success(operation: &mut openapi::path::Operation) {
    for response in operation.responses.responses.values_mut() {
        if let openapi::RefOr::T(response) = response
            && response.description.is_empty()
        {
            response.description = "The request succeeded".to_owned();
        }
    }
}
