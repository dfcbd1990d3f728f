//! The JSON schema of a type of settings, with those that it refers to.

use serde_json::{Map, Value, json};
use utoipa::ToSchema;

/// The key that marks a resolved schema as the first of several that a value may have.
pub const HAS_OTHER_FORMS: &str = "x-has-other-forms";

pub struct Schemas {
    root: Value,
    by_name: Map<String, Value>,
}

impl Schemas {
    pub fn of<T: ToSchema>() -> Self {
        let mut named = Vec::new();
        T::schemas(&mut named);
        let named = named
            .into_iter()
            .map(|(name, schema)| (name, json!(schema)));
        Self {
            root: json!(T::schema()),
            by_name: named.collect(),
        }
    }

    pub fn root(&self) -> Value {
        self.resolve(&self.root)
    }

    /// An optional value's type is a list of its own and "null".
    pub fn type_of(schema: &Value) -> Option<&str> {
        schema["type"].as_str().or(schema["type"][0].as_str())
    }

    /// Looks through references and optional references. The outermost description wins.
    pub fn resolve(&self, schema: &Value) -> Value {
        let referred = schema["$ref"]
            .as_str()
            .and_then(|path| self.by_name.get(path.rsplit('/').next()?));
        let choices = schema["oneOf"].as_array().into_iter().flatten();
        let choices: Vec<_> = choices.filter(|choice| choice["type"] != "null").collect();
        let Some(inner) = referred.or(choices.first().copied()) else {
            return schema.clone();
        };
        let mut inner = self.resolve(inner);
        if choices.len() > 1 {
            inner[HAS_OTHER_FORMS] = true.into();
        }
        if let Some(description) = schema.get("description") {
            inner["description"] = description.clone();
        }
        inner
    }
}
