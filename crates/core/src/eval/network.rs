//! A network of one hidden layer, in integers.
//!
//! The same units look at a position twice: from the side of the player to move, and from
//! the opponent's. An input has a weight for each unit where it describes the player who
//! looks, and another where it describes the other player.

use std::{fmt, str::FromStr};

use aligned_vec::AVec;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Policy, Weight, sums};
use crate::hive::{FIRST_INPUTS, INPUTS, Input};

const HEADER: usize = 12;

/// The SHA-256 of a network's bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct NetworkId([u8; 32]);

pub struct Network {
    id: NetworkId,
    inputs: usize,
    /// For each input, its weight for each unit as the own, and then as the other player's.
    /// One input more, whose weights are 0, stands for none. Aligned, so that no vector load
    /// spans two cache lines.
    hidden: AVec<i16>,
    /// The same if each fits in a byte, as those of fits do. A search waits mostly for rows to
    /// reach the cache, and these are half as long.
    hidden_bytes: Option<AVec<i8>>,
    biases: Vec<i16>,
    /// In Elo: for each unit as the player to move sees it, and then as the opponent does.
    outputs: Vec<[f32; 2]>,
    games: u64,
    policy: Option<Policy>,
    has_narrow_sums: bool,
}

pub(super) enum Rows<'a> {
    Bytes(&'a [i8]),
    Words(&'a [i16]),
}

/// Why some bytes or numbers are no network.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("a network has 16, 32, 64 or 128 units, not {0}")]
    Units(usize),
    #[error(
        "it has {0} inputs, and this version of hivetune knows networks of {FIRST_INPUTS} or {INPUTS}"
    )]
    Inputs(usize),
    #[error("it is too short to be a network")]
    Header,
    #[error("{found} bytes are not the {expected} of a network with {units} units")]
    Length {
        found: usize,
        expected: usize,
        units: usize,
    },
    #[error("the hidden weight {0} is outside ±{most}", most = Network::MOST_HIDDEN)]
    Hidden(i16),
    #[error("the output weight {0} is outside ±{most}", most = Network::MOST_OUTPUT)]
    Output(f32),
    #[error("expected 64 hexadecimal digits")]
    Id,
}

impl Network {
    pub const SIZES: [usize; 4] = [16, 32, 64, 128];
    /// The sum at which a unit is fully on.
    pub const ONE: i32 = 512;
    pub const MOST_HIDDEN: i16 = 511;
    pub const MOST_OUTPUT: f32 = 10_000.0;

    pub const MOST_BYTES: usize = bytes_for(INPUTS, 128, true);

    /// `hidden` may have rows for only the first [`FIRST_INPUTS`] inputs.
    ///
    /// # Errors
    /// If the size is not one of [`Network::SIZES`], or a weight is out of range.
    pub fn new(
        mut hidden: Vec<i16>,
        biases: Vec<i16>,
        outputs: Vec<[f32; 2]>,
        policy: Option<Policy>,
        games: u64,
    ) -> Result<Network, NetworkError> {
        let units = biases.len();
        let inputs = hidden.len().checked_div(2 * units).unwrap_or(INPUTS);
        check_sizes(inputs, units)?;
        assert_eq!(hidden.len(), 2 * inputs * units, "whole rows");
        assert_eq!(outputs.len(), 2 * units, "two outputs for each unit");
        let range = -Network::MOST_HIDDEN..=Network::MOST_HIDDEN;
        if let Some(&weight) = hidden.iter().find(|weight| !range.contains(weight)) {
            return Err(NetworkError::Hidden(weight));
        }
        let range = -Network::MOST_OUTPUT..=Network::MOST_OUTPUT;
        if let Some(&weight) = outputs
            .as_flattened()
            .iter()
            .find(|weight| !range.contains(weight))
        {
            return Err(NetworkError::Output(weight));
        }
        let has_narrow_sums = sums::are_narrow(&hidden, &biases);
        hidden.resize(hidden.len() + 2 * units, 0);
        let bytes: Result<Vec<_>, _> = hidden.iter().map(|&weight| i8::try_from(weight)).collect();
        let mut network = Network {
            id: NetworkId([0; 32]),
            inputs,
            has_narrow_sums,
            policy,
            hidden: AVec::from_slice(0, &hidden),
            hidden_bytes: bytes.ok().map(|bytes| AVec::from_slice(0, &bytes)),
            biases,
            outputs,
            games: games.min(u32::MAX.into()),
        };
        network.id = NetworkId::of(&network.to_bytes());
        Ok(network)
    }

    /// The inverse of [`Network::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        let (header, body) = bytes
            .split_first_chunk::<HEADER>()
            .ok_or(NetworkError::Header)?;
        let [inputs, units, games] =
            [0, 1, 2].map(|index| u32::from_le_bytes(header.as_chunks().0[index]) as usize);
        check_sizes(inputs, units)?;
        let has_policy = bytes.len() > bytes_for(inputs, units, false);
        let expected = bytes_for(inputs, units, has_policy);
        if bytes.len() != expected {
            return Err(NetworkError::Length {
                found: bytes.len(),
                expected,
                units,
            });
        }
        let (hidden, body) = body.split_at(4 * inputs * units);
        let (biases, body) = body.split_at(2 * units);
        let (floats, policy) = body.split_at(16 * units);
        let policy = Policy::new(integers(policy));
        let floats = floats.as_chunks().0.iter();
        let floats: Vec<_> = floats.map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let outputs = floats.as_chunks().0.to_vec();
        Network::new(
            integers(hidden),
            integers(biases),
            outputs,
            policy,
            games as u64,
        )
    }

    /// The numbers of inputs, units and games, then the hidden weights, the biases, the
    /// output weights and any policy, all little-endian. This is a stored format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [self.inputs() as u32, self.units() as u32, self.games as u32];
        let mut bytes = Vec::with_capacity(bytes_for(self.inputs(), self.units(), true));
        bytes.extend(header.map(u32::to_le_bytes).as_flattened());
        bytes.extend(self.hidden().iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(self.biases.iter().flat_map(|weight| weight.to_le_bytes()));
        let floats = self.outputs.as_flattened().iter();
        bytes.extend(floats.flat_map(|weight| weight.to_le_bytes()));
        let policy = self.policy.iter().flat_map(Policy::weights);
        bytes.extend(policy.flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    #[inline]
    pub fn id(&self) -> NetworkId {
        self.id
    }

    /// How many games it has learnt from.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// [`INPUTS`], or [`FIRST_INPUTS`] for a network that lacks the later ones.
    #[inline(always)]
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    #[inline]
    pub fn policy(&self) -> Option<&Policy> {
        self.policy.as_ref()
    }

    #[inline(always)]
    pub fn units(&self) -> usize {
        self.biases.len()
    }

    #[inline]
    pub fn hidden(&self) -> &[i16] {
        &self.hidden[..self.hidden.len() - 2 * self.units()]
    }

    #[inline]
    pub fn biases(&self) -> &[i16] {
        &self.biases
    }

    /// What each unit adds for the player to move when it is fully on, in Elo.
    pub fn outputs(&self) -> impl Iterator<Item = Weight> + Clone {
        self.outputs.iter().map(|&[start, end]| Weight {
            start: start.into(),
            end: end.into(),
        })
    }

    /// How far each unit is on in both views, from 0 to [`Network::ONE`]. `inputs` are those
    /// of the player to move and of the opponent. This is the slow and plain way.
    pub(super) fn activations(&self, inputs: [&[Input]; 2]) -> Vec<i32> {
        let units = self.units();
        let sum = |view: usize, unit: usize| {
            let weights = inputs.iter().enumerate().flat_map(|(side, inputs)| {
                let weight =
                    move |input: &Input| (2 * input.index() + (side ^ view)) * units + unit;
                inputs.iter().map(move |input| self.hidden[weight(input)])
            });
            weights.chain([self.biases[unit]]).map(i32::from).sum()
        };
        (0..2 * units)
            .map(|place| activation(sum(place / units, place % units)))
            .collect()
    }

    /// The hidden weights, and those of the input that stands for none.
    #[inline(always)]
    pub(super) fn rows(&self) -> Rows<'_> {
        match &self.hidden_bytes {
            Some(bytes) => Rows::Bytes(bytes),
            None => Rows::Words(&self.hidden),
        }
    }

    /// Whether no position can take a unit's sum beyond 16 bits.
    #[inline(always)]
    pub(super) fn has_narrow_sums(&self) -> bool {
        self.has_narrow_sums
    }
}

/// The square of the sum clipped to 0 and 1, in the same fixed point.
#[inline(always)]
pub(super) fn activation(sum: i32) -> i32 {
    let clipped = sum.clamp(0, Network::ONE);
    (clipped * clipped + Network::ONE / 2) >> 9
}

const fn bytes_for(inputs: usize, units: usize, has_policy: bool) -> usize {
    let policy = if has_policy { 2 * Policy::WEIGHTS } else { 0 };
    HEADER + units * (4 * inputs + 2 + 16) + policy
}

fn check_sizes(inputs: usize, units: usize) -> Result<(), NetworkError> {
    if ![FIRST_INPUTS, INPUTS].contains(&inputs) {
        Err(NetworkError::Inputs(inputs))
    } else if !Network::SIZES.contains(&units) {
        Err(NetworkError::Units(units))
    } else {
        Ok(())
    }
}

pub(super) fn integers(bytes: &[u8]) -> Vec<i16> {
    let pairs = bytes.as_chunks().0.iter();
    pairs.map(|&pair| i16::from_le_bytes(pair)).collect()
}

impl PartialEq for Network {
    fn eq(&self, other: &Network) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "network {} of {} units", self.id, self.units())
    }
}

impl NetworkId {
    pub fn of(bytes: &[u8]) -> NetworkId {
        NetworkId(Sha256::digest(bytes).into())
    }
}

impl fmt::Display for NetworkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for NetworkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for NetworkId {
    type Err = NetworkError;

    fn from_str(text: &str) -> Result<NetworkId, NetworkError> {
        let bytes = hex::FromHex::from_hex(text).map_err(|_| NetworkError::Id)?;
        Ok(NetworkId(bytes))
    }
}

impl From<NetworkId> for String {
    fn from(id: NetworkId) -> String {
        id.to_string()
    }
}

impl TryFrom<String> for NetworkId {
    type Error = NetworkError;

    fn try_from(text: String) -> Result<NetworkId, NetworkError> {
        text.parse()
    }
}

#[cfg(test)]
mod tests;
