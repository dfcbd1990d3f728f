//! Numbers that take less than whole bytes. The low bits of a number and of a byte come first.

/// No number is wider.
const MOST_BITS: u32 = 24;

#[derive(Default)]
pub struct BitWriter {
    bytes: Vec<u8>,
    pending: u32,
    pending_bits: u32,
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    pending: u32,
    pending_bits: u32,
}

/// For a number below `bound`: the bits that all take, and how many need no more than those.
fn short_codes(bound: u32) -> (u32, u32) {
    let width = bound.ilog2();
    (width, (2 << width) - bound)
}

/// How many bits [`BitWriter::put_small`] takes.
pub fn width_of_small(number: u32, order: u32) -> u32 {
    2 * (number + (1 << order)).ilog2() + 1 - order
}

impl BitWriter {
    pub fn put(&mut self, number: u32, width: u32) {
        debug_assert!(width <= MOST_BITS && number >> width == 0);
        self.pending |= number << self.pending_bits;
        self.pending_bits += width;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
    }

    /// The truncated binary code.
    pub fn put_below(&mut self, number: u32, bound: u32) {
        let (width, short) = short_codes(bound);
        if number < short {
            self.put(number, width);
        } else {
            self.put((number + short) >> 1, width);
            self.put((number + short) & 1, 1);
        }
    }

    /// The exponential Golomb code, which suits numbers of about `order` bits.
    pub fn put_small(&mut self, number: u32, order: u32) {
        let raised = number + (1 << order);
        let width = raised.ilog2();
        self.put(1 << (width - order), width - order + 1);
        self.put(raised - (1 << width), width);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.put(0, 7);
        self.bytes
    }
}

/// Each method gives `None` at the end of the bytes, and for what no writer writes.
impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            pending: 0,
            pending_bits: 0,
        }
    }

    pub fn take(&mut self, width: u32) -> Option<u32> {
        while self.pending_bits < width {
            let [byte, rest @ ..] = self.bytes else {
                return None;
            };
            self.pending |= u32::from(*byte) << self.pending_bits;
            self.pending_bits += 8;
            self.bytes = rest;
        }
        let number = self.pending & ((1 << width) - 1);
        self.pending >>= width;
        self.pending_bits -= width;
        Some(number)
    }

    pub fn take_below(&mut self, bound: u32) -> Option<u32> {
        if bound == 0 {
            return None;
        }
        let (width, short) = short_codes(bound);
        let number = self.take(width)?;
        if number < short {
            return Some(number);
        }
        Some((number << 1 | self.take(1)?) - short)
    }

    pub fn take_small(&mut self, order: u32) -> Option<u32> {
        let mut width = order;
        while self.take(1)? == 0 {
            width += 1;
            if width > MOST_BITS {
                return None;
            }
        }
        Some(self.take(width)? + (1 << width) - (1 << order))
    }

    /// Whether only the zeros that fill the last byte are left.
    pub fn is_finished(&self) -> bool {
        self.bytes.is_empty() && self.pending == 0
    }
}
