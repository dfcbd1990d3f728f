//! Positions as rows of numbers, in parts that can be kept anywhere.

use std::borrow::Cow;

/// The positions of a game are far from independent, so games are dealt into this many groups,
/// and the groups are what is held out and what intervals are taken over.
pub const GROUPS: usize = 1000;

/// What is known of a position besides its features.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// The points that the side for which the features count took, or can expect.
    pub result: f32,
    /// A search's score in any units, or NaN.
    pub score: f32,
    /// 1 at the start of a game and −1 at its end.
    pub phase: f32,
    /// Below [`GROUPS`].
    pub group: u16,
}

/// Most values are 0, so only the others are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    /// Each with the number of its values.
    labels: Vec<(Label, u16)>,
    /// Each with its feature, in rising order within a row.
    values: Vec<(u16, f32)>,
}

/// Rows in a fixed number of parts, which are read again for each pass.
pub trait RowSource: Sync {
    type Error: Send;

    fn parts(&self) -> usize;

    fn part(&self, index: usize) -> Result<Cow<'_, Rows>, Self::Error>;
}

const LABEL_BYTES: usize = 16;
const VALUE_BYTES: usize = 6;

impl Rows {
    /// A part is full with this many rows and values, which take 4 to 10 MB.
    const MOST_ITEMS: usize = 1 << 19;

    pub fn push(&mut self, label: Label, values: impl IntoIterator<Item = f32>) {
        let before = self.values.len();
        let numbered = (0..).zip(values);
        self.values
            .extend(numbered.filter(|&(_, value)| value != 0.0));
        self.labels
            .push((label, (self.values.len() - before) as u16));
    }

    pub fn is_full(&self) -> bool {
        self.labels.len() + self.values.len() >= Rows::MOST_ITEMS
    }

    pub fn iter(&self) -> impl Iterator<Item = (Label, &[(u16, f32)])> {
        let mut rest = &self.values[..];
        self.labels.iter().map(move |&(label, count)| {
            let values;
            (values, rest) = rest.split_at(count.into());
            (label, values)
        })
    }

    /// For this process to read back with [`Rows::from_bytes`].
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::from((self.labels.len() as u32).to_le_bytes());
        for (label, count) in &self.labels {
            let numbers = [label.result, label.score, label.phase];
            bytes.extend_from_slice(numbers.map(f32::to_le_bytes).as_flattened());
            bytes.extend_from_slice([label.group, *count].map(u16::to_le_bytes).as_flattened());
        }
        for (feature, value) in &self.values {
            bytes.extend_from_slice(&feature.to_le_bytes());
            bytes.extend_from_slice(&value.to_le_bytes());
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Rows {
        let float = |bytes: &[u8]| f32::from_le_bytes(bytes.as_chunks().0[0]);
        let short = |bytes: &[u8]| u16::from_le_bytes(bytes.as_chunks().0[0]);
        let rows = u32::from_le_bytes(bytes.as_chunks().0[0]) as usize;
        let (labels, values) = bytes[4..].split_at(rows * LABEL_BYTES);
        let label = |bytes: &[u8; LABEL_BYTES]| {
            let label = Label {
                result: float(bytes),
                score: float(&bytes[4..]),
                phase: float(&bytes[8..]),
                group: short(&bytes[12..]),
            };
            (label, short(&bytes[14..]))
        };
        let value = |bytes: &[u8; VALUE_BYTES]| (short(bytes), float(&bytes[2..]));
        Rows {
            labels: labels.as_chunks().0.iter().map(label).collect(),
            values: values.as_chunks().0.iter().map(value).collect(),
        }
    }
}
