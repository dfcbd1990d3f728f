//! What a form for a new run needs. The keys and their explanations come from the run file's
//! own types, so a new setting shows up here by itself.

use axum::{Json, extract::State};
use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::{PartialSchema, ToSchema};

use crate::run::config::defaults::TUNE_GENERATIONS;
use crate::{
    eval::FeatureSet,
    hive::GameType,
    http::App,
    run::{Access, RunConfig},
};

#[derive(Serialize, ToSchema)]
pub struct Settings {
    fields: Vec<Field>,
    presets: Vec<Preset>,
    /// The outside engines that the operator allows as yardsticks.
    engines: Vec<String>,
    /// The weights files, folders and books that the operator allows.
    files: Vec<String>,
}

/// One key of the run file.
#[derive(Serialize, ToSchema)]
struct Field {
    /// With its table, as in `search.depth`.
    key: String,
    /// Its JSON type.
    r#type: String,
    description: String,
    default: Value,
    choices: Option<Vec<Value>>,
    minimum: Option<f64>,
    maximum: Option<f64>,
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
    let (engines, files) = match &*app.access {
        Access::Listed { engines, files } => (&engines[..], &files[..]),
        Access::Any => Default::default(),
    };
    Json(Settings {
        fields: fields(),
        presets: presets(),
        engines: engines
            .iter()
            .map(|command| format!("uhp:{command}"))
            .collect(),
        files: files
            .iter()
            .map(|path| path.display().to_string())
            .collect(),
    })
}

fn presets() -> Vec<Preset> {
    vec![
        Preset {
            name: "Quick look",
            description: "Twenty generations of a small population, to see the tuner at work.",
            config: json!({"generations": 20, "evolution": {"population": 32}, "proof": {"final_pairs": 100}}),
        },
        Preset {
            name: "Standard",
            description: "The default settings: a few minutes on two cores.",
            config: json!({"generations": TUNE_GENERATIONS}),
        },
        Preset {
            name: "Overnight",
            description: "Eight hours at depth 2, with a larger proof at the end. Old games lose their moves.",
            config: json!({
                "stop": {"minutes": 480}, "search": {"depth": 2, "quiescence": 2}, "keep_moves": 50,
                "proof": {"pairs": 200, "final_pairs": 2000},
            }),
        },
    ]
}

fn fields() -> Vec<Field> {
    let mut named = Vec::new();
    RunConfig::schemas(&mut named);
    let schemas = Schemas(
        named
            .into_iter()
            .map(|(name, schema)| (name, json!(schema)))
            .collect(),
    );
    let mut fields = Vec::new();
    schemas.collect(
        "",
        &json!(RunConfig::schema()),
        &json!(RunConfig::default().complete()),
        &mut fields,
    );
    // These two are read in any letter case, so their schemas list no values.
    for field in &mut fields {
        match field.key.as_str() {
            "game_type" => field.choices = Some(GameType::ALL.map(|choice| json!(choice)).into()),
            "features" => field.choices = Some(FeatureSet::ALL.map(|choice| json!(choice)).into()),
            _ => {}
        }
    }
    fields
}

/// The JSON schemas that others refer to, by name.
struct Schemas(Map<String, Value>);

impl Schemas {
    /// Adds a field for each key under `schema` that is not itself a table of known keys.
    fn collect(&self, key: &str, schema: &Value, default: &Value, fields: &mut Vec<Field>) {
        let schema = self.resolve(schema);
        if let Some(table) = schema["properties"]
            .as_object()
            .filter(|table| !table.is_empty())
        {
            // The schema is in alphabetical order, and the defaults in that of the run file.
            let mut table: Vec<_> = table.iter().collect();
            table.sort_by_key(|(name, _)| default.as_object()?.keys().position(|key| key == *name));
            for (name, inner) in table {
                self.collect(
                    format!("{key}.{name}").trim_start_matches('.'),
                    inner,
                    &default[name],
                    fields,
                );
            }
            return;
        }
        // An optional value's type is a list of its own and "null".
        let kind = schema["type"].as_str().or(schema["type"][0].as_str());
        fields.push(Field {
            key: key.to_owned(),
            r#type: kind.unwrap_or("object").to_owned(),
            description: schema["description"]
                .as_str()
                .unwrap_or_default()
                .replace('\n', " "),
            default: default.clone(),
            choices: schema["enum"].as_array().cloned(),
            minimum: schema["minimum"].as_f64(),
            maximum: schema["maximum"].as_f64(),
        });
    }

    /// Looks through references and optional references. The outermost description wins.
    fn resolve(&self, schema: &Value) -> Value {
        let referred = schema["$ref"]
            .as_str()
            .and_then(|path| self.0.get(path.rsplit('/').next()?));
        let not_null = || {
            schema["oneOf"]
                .as_array()?
                .iter()
                .find(|choice| choice["type"] != "null")
        };
        let Some(inner) = referred.or_else(not_null) else {
            return schema.clone();
        };
        let mut inner = self.resolve(inner);
        if let Some(description) = schema.get("description") {
            inner["description"] = description.clone();
        }
        inner
    }
}
