//! The machine words that hold a profile or a pairing.

use num_traits::{PrimInt, WrappingAdd, WrappingSub};

/// `u64`, or `u128` where that is too small.
pub trait Word: PrimInt + WrappingAdd + WrappingSub + From<u64> + Send + Sync + 'static {
    const BITS: usize;
    /// The lower bit of each two.
    const EVEN_BITS: Self;
    /// The bits that one end takes in a pairing.
    const FIELD: usize;
    /// The most ends in a pairing.
    const ENDS: usize = Self::BITS / Self::FIELD;
    /// The lowest bit of each field.
    const FIELD_ONES: Self;

    fn low(self) -> u64;

    /// A hash whose high bits are well mixed.
    fn scatter(self) -> u64;

    fn of(value: usize) -> Self {
        (value as u64).into()
    }

    /// The lowest `bits` bits.
    fn mask(bits: usize) -> Self {
        if bits >= Self::BITS { Self::max_value() } else { (Self::one() << bits) - Self::one() }
    }
}

const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

impl Word for u64 {
    const BITS: usize = 64;
    const EVEN_BITS: Self = Self::MAX / 3;
    const FIELD: usize = 4;
    const FIELD_ONES: Self = Self::MAX / 15;

    fn low(self) -> u64 {
        self
    }

    fn scatter(self) -> u64 {
        self.wrapping_mul(MIXER)
    }
}

impl Word for u128 {
    const BITS: usize = 128;
    const EVEN_BITS: Self = Self::MAX / 3;
    const FIELD: usize = 5;
    const FIELD_ONES: Self = (Self::MAX >> 3) / 31;

    fn low(self) -> u64 {
        self as u64
    }

    fn scatter(self) -> u64 {
        (self.low() ^ ((self >> 64) as u64).scatter().rotate_left(32)).scatter()
    }
}
