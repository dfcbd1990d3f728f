//! The keys that a run chooses by itself as it goes, unless the user has set them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

use super::RunConfig;

macro_rules! auto_keys {
    ($($variant:ident = $key:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum AutoKey {
            $(#[serde(rename = $key)] $variant,)+
        }

        impl AutoKey {
            pub const ALL: &[AutoKey] = &[$(AutoKey::$variant,)+];

            fn name(self) -> &'static str {
                match self {
                    $(AutoKey::$variant => $key,)+
                }
            }
        }
    };
}

auto_keys! {
    Search = "search",
    Units = "network.units",
    FitEvery = "fit.every",
    FitGames = "fit.games",
    Lambda = "fit.lambda",
    TournamentPairs = "tournament.pairs",
    AnchorShare = "tournament.anchor_share",
    ChallengeEvery = "challenge.every",
    ChallengePairs = "challenge.pairs",
    ChallengeSearch = "challenge.search",
    Sprt = "challenge.sprt",
    ProofPairs = "proof.pairs",
}

/// The derived schema would not see names that come from a macro.
impl PartialSchema for AutoKey {
    fn schema() -> RefOr<Schema> {
        let names = Self::ALL.iter().map(|key| key.name());
        ObjectBuilder::new()
            .schema_type(Type::String)
            .enum_values(Some(names))
            .into()
    }
}

impl ToSchema for AutoKey {}

impl AutoKey {
    fn value_in(self, settings: &Value) -> &Value {
        value_of(self.name(), settings)
    }
}

fn value_of<'a>(key: &str, settings: &'a Value) -> &'a Value {
    key.split('.').fold(settings, |table, part| &table[part])
}

pub(super) fn is_set(key: &str, written: &Value) -> bool {
    match value_of(key, written) {
        Value::Object(table) => !table.values().all(Value::is_null),
        value => !value.is_null(),
    }
}

impl RunConfig {
    pub fn is_auto(&self, key: AutoKey) -> bool {
        self.auto.as_ref().is_some_and(|keys| keys.contains(&key))
    }

    /// Settings with no `auto` list leave to the run what is not `written` in them.
    pub(super) fn leave_unset_to_the_run(&mut self, written: &Value) {
        let unset = AutoKey::ALL
            .iter()
            .filter(|key| !is_set(key.name(), written));
        self.auto.get_or_insert_with(|| unset.copied().collect());
        self.note_unset_for_an_engine(written);
    }

    /// A key that differs from its default holds even if it is listed, as it is when someone
    /// edits a downloaded run file. An outside engine's games are too dear to be spent by a
    /// schedule. The searches must have been filled in.
    pub(super) fn keep_auto_only_for_defaults(&mut self, defaults: &RunConfig) {
        let (ours, defaults) = (json!(self), json!(defaults));
        let stays = |key: &AutoKey| {
            self.is_auto(*key)
                && self.engine.command.is_none()
                && key.value_in(&ours) == key.value_in(&defaults)
        };
        let keys = AutoKey::ALL.iter().copied().filter(stays).collect();
        self.auto = self.auto.is_some().then_some(keys);
    }
}
