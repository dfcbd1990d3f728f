//! What a reader keeps in memory between queries.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use sqlx::FromRow;

use super::{RunId, ladder::RunLadder};
use crate::eval::{FeatureFile, Network, NetworkId};

/// By their ids.
pub(super) type LoadedFeatureFiles = Cache<String, FeatureFile>;

/// The networks that are in use, so that many individuals share one in memory too.
pub(super) type LoadedNetworks = Cache<NetworkId, Weak<Network>>;

pub(super) type SolvedLadders = Cache<RunId, (Basis, Arc<RunLadder>)>;

/// Totals over all that a ladder is made from. Any change to that makes one of them grow.
#[derive(Clone, Copy, PartialEq, FromRow)]
pub(super) struct Basis {
    contests: i64,
    games: i64,
    champion: Option<i64>,
    /// A champion's CPU time is known once its generation has been rated.
    dated_champions: i64,
}

/// Its clones share their entries.
#[derive(Clone)]
pub(super) struct Cache<K, V>(Arc<Mutex<HashMap<K, V>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K, V> Cache<K, V> {
    pub fn lock(&self) -> MutexGuard<'_, HashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
