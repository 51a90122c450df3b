//! Exact numbers of solutions.

use num_bigint::BigUint;

/// A count that needs no allocation until it is large.
#[derive(Clone, Debug)]
pub enum Ways {
    Small(u128),
    Large(BigUint),
}

impl Ways {
    #[inline]
    pub fn times(&self, factor: u64) -> Self {
        match self {
            Self::Small(ways) => ways
                .checked_mul(factor.into())
                .map_or_else(|| Self::Large(BigUint::from(*ways) * factor), Self::Small),
            Self::Large(ways) => Self::Large(ways * factor),
        }
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Large(sum), Self::Large(more)) => *sum += more,
            (Self::Large(sum), Self::Small(more)) => *sum += *more,
            (Self::Small(sum), Self::Small(more)) if *more <= u128::MAX - *sum => *sum += more,
            (Self::Small(sum), _) => *self = Self::Large(other.to_big() + *sum),
        }
    }

    #[inline]
    pub fn to_big(&self) -> BigUint {
        match self {
            Self::Small(ways) => BigUint::from(*ways),
            Self::Large(ways) => ways.clone(),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Small(ways) => *ways == 0,
            Self::Large(ways) => *ways == BigUint::ZERO,
        }
    }

    #[inline]
    pub fn product(&self, other: &Self) -> Self {
        if let (Self::Small(a), Self::Small(b)) = (self, other)
            && let Some(product) = a.checked_mul(*b)
        {
            return Self::Small(product);
        }
        Self::Large(self.to_big() * other.to_big())
    }

    /// Takes away some of the ways.
    pub fn subtract(&mut self, some: &Self) {
        match (&mut *self, some) {
            (Self::Small(all), Self::Small(some)) => *all -= some,
            _ => *self = Self::Large(self.to_big() - some.to_big()),
        }
    }

    /// The count, or a number that is large enough to stand for it in an estimate.
    #[inline]
    pub fn roughly(&self) -> f64 {
        match self {
            Self::Small(ways) => u64::try_from(*ways).unwrap_or(u64::MAX) as f64,
            Self::Large(_) => u64::MAX as f64,
        }
    }
}
