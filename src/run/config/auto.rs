//! The keys that a run chooses by itself as it goes, unless the user has set them.

use serde::{Deserialize, Serialize};
use serde_json::json;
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

            pub(super) fn name(self) -> &'static str {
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

impl RunConfig {
    pub fn is_auto(&self, key: AutoKey) -> bool {
        self.auto.contains(&key)
    }

    /// A key that differs from its default holds even if it is listed, as it is when someone
    /// edits a downloaded run file.
    pub(super) fn keep_auto_only_for_defaults(&mut self, defaults: &RunConfig) {
        let (ours, defaults) = (json!(self), json!(defaults));
        let stays = |key: &AutoKey| {
            let pointer = format!("/{}", key.name().replace('.', "/"));
            self.is_auto(*key) && ours.pointer(&pointer) == defaults.pointer(&pointer)
        };
        self.auto = AutoKey::ALL.iter().copied().filter(stays).collect();
    }
}
