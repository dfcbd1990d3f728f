//! A network of one hidden layer, in integers.
//!
//! The same units look at a position twice: from the side of the player to move, and from
//! the opponent's. An input has a weight for each unit where it describes the player who
//! looks, and another where it describes the other player.

use std::{fmt, str::FromStr};

use aligned_vec::AVec;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Weight;
use crate::hive::{INPUTS, Input};

const HEADER: usize = 12;

/// The SHA-256 of a network's bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct NetworkId([u8; 32]);

pub struct Network {
    id: NetworkId,
    /// For each input, its weight for each unit as the own, and then as the other player's.
    /// Aligned, so that no vector load spans two cache lines.
    hidden: AVec<i16>,
    biases: Vec<i16>,
    /// In Elo: for each unit as the player to move sees it, and then as the opponent does.
    outputs: Vec<[f32; 2]>,
    games: u64,
}

/// Why some bytes or numbers are no network.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("a network has 16, 32, 64 or 128 units, not {0}")]
    Units(usize),
    #[error("it has {0} inputs, and this version of hivetune knows networks of {INPUTS}")]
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
    /// So 64 weights add up within 16 bits.
    pub const MOST_HIDDEN: i16 = 511;
    pub const MOST_OUTPUT: f32 = 10_000.0;

    pub const MOST_BYTES: usize = bytes_for(128);

    /// # Errors
    /// If the size is not one of [`Network::SIZES`], or a weight is out of range.
    pub fn new(
        hidden: Vec<i16>,
        biases: Vec<i16>,
        outputs: Vec<[f32; 2]>,
        games: u64,
    ) -> Result<Network, NetworkError> {
        let units = biases.len();
        let found = HEADER + 2 * (hidden.len() + units) + 8 * outputs.len();
        check_size(units, found)?;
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
        let mut network = Network {
            id: NetworkId([0; 32]),
            hidden: AVec::from_slice(0, &hidden),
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
        if inputs != INPUTS {
            return Err(NetworkError::Inputs(inputs));
        }
        check_size(units, bytes.len())?;
        let (integers, floats) = body.split_at(body.len() - 16 * units);
        let integers = integers.as_chunks().0.iter();
        let mut hidden: Vec<_> = integers.map(|&bytes| i16::from_le_bytes(bytes)).collect();
        let biases = hidden.split_off(hidden.len() - units);
        let floats = floats.as_chunks().0.iter();
        let floats: Vec<_> = floats.map(|&bytes| f32::from_le_bytes(bytes)).collect();
        Network::new(hidden, biases, floats.as_chunks().0.to_vec(), games as u64)
    }

    /// The numbers of inputs, units and games, then the hidden weights, the biases and the
    /// output weights, all little-endian. This is a stored format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [INPUTS as u32, self.units() as u32, self.games as u32];
        let mut bytes = Vec::with_capacity(bytes_for(self.units()));
        bytes.extend(header.map(u32::to_le_bytes).as_flattened());
        bytes.extend(self.hidden.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(self.biases.iter().flat_map(|weight| weight.to_le_bytes()));
        let floats = self.outputs.as_flattened().iter();
        bytes.extend(floats.flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    pub fn id(&self) -> NetworkId {
        self.id
    }

    /// How many games it has learnt from.
    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn units(&self) -> usize {
        self.biases.len()
    }

    pub fn hidden(&self) -> &[i16] {
        &self.hidden
    }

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
    /// of the player to move and of the opponent.
    pub(super) fn activations(&self, inputs: [&[Input]; 2]) -> Vec<i32> {
        self.with_activations(inputs, <[i32]>::to_vec)
    }

    /// The sum of `outputs`, each times its activation.
    #[inline(always)]
    pub(super) fn weighted_sum(&self, inputs: [&[Input]; 2], outputs: &[i32]) -> i32 {
        self.with_activations(
            inputs,
            #[inline(always)]
            |activations| {
                let terms = activations.iter().zip(&outputs[..activations.len()]);
                terms.fold(0_i32, |sum, (on, output)| {
                    sum.wrapping_add(on.wrapping_mul(*output))
                })
            },
        )
    }

    #[inline(always)]
    fn with_activations<T>(&self, inputs: [&[Input]; 2], then: impl FnOnce(&[i32]) -> T) -> T {
        match self.units() {
            16 => then(&self.activations_of_size::<32>(inputs)),
            32 => then(&self.activations_of_size::<64>(inputs)),
            64 => then(&self.activations_of_size::<128>(inputs)),
            _ => then(&self.activations_of_size::<256>(inputs)),
        }
    }

    /// With the length of a row as a constant, the sums stay in vector registers.
    #[inline(always)]
    fn activations_of_size<const ROW: usize>(&self, inputs: [&[Input]; 2]) -> [i32; ROW] {
        let rows = self.hidden.as_chunks::<ROW>().0;
        let (mover, opponent) = (add_rows(rows, inputs[0]), add_rows(rows, inputs[1]));
        let (biases, half) = (&self.biases[..ROW / 2], ROW / 2);
        let mut activations = [0; ROW];
        for unit in 0..half {
            let bias = i32::from(biases[unit]);
            activations[unit] = activation(bias + mover[unit] + opponent[half + unit]);
            activations[half + unit] = activation(bias + opponent[unit] + mover[half + unit]);
        }
        activations
    }
}

/// The square of the sum clipped to 0 and 1, in the same fixed point.
#[inline(always)]
fn activation(sum: i32) -> i32 {
    let clipped = sum.clamp(0, Network::ONE);
    (clipped * clipped + Network::ONE / 2) >> 9
}

#[inline(always)]
fn add_rows<const ROW: usize>(rows: &[[i16; ROW]], inputs: &[Input]) -> [i32; ROW] {
    let mut sums = [0_i32; ROW];
    for inputs in inputs.chunks(64) {
        let mut narrow = [0_i16; ROW];
        for &input in inputs {
            let row = &rows[input.index()];
            for unit in 0..ROW {
                narrow[unit] = narrow[unit].wrapping_add(row[unit]);
            }
        }
        for unit in 0..ROW {
            sums[unit] += i32::from(narrow[unit]);
        }
    }
    sums
}

const fn bytes_for(units: usize) -> usize {
    HEADER + units * (4 * INPUTS + 2 + 16)
}

fn check_size(units: usize, found: usize) -> Result<(), NetworkError> {
    if !Network::SIZES.contains(&units) {
        return Err(NetworkError::Units(units));
    }
    let expected = bytes_for(units);
    if found != expected {
        return Err(NetworkError::Length {
            found,
            expected,
            units,
        });
    }
    Ok(())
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
