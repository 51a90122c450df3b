//! Sets of small numbers that are copied without allocating, unlike [`crate::algo::bits::Bits`].

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// Numbers below `64 * W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set<const W: usize>([u64; W]);

impl<const W: usize> Set<W> {
    pub const EMPTY: Self = Self([0; W]);

    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|member| set.insert(member));
        set
    }

    #[inline(always)]
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, member: usize) {
        self.0[member / 64] &= !(1 << (member % 64));
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn words(&self) -> [u64; W] {
        self.0
    }

    /// Takes out the least member.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let (place, word) = self.0.iter_mut().enumerate().find(|word| *word.1 != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(64 * place + bit)
    }

    /// The members, in order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut word, mut place) = (self.0[0], 0);
        std::iter::from_fn(move || {
            while word == 0 {
                place += 1;
                word = *self.0.get(place)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(64 * place + bit)
        })
    }
}

macro_rules! operator {
    ($trait:ident $name:ident, $assigning:ident $assign:ident, |$a:ident, $b:ident| $word:expr) => {
        impl<const W: usize> $assigning for Set<W> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                for place in 0..W {
                    let ($a, $b) = (self.0[place], other.0[place]);
                    self.0[place] = $word;
                }
            }
        }

        impl<const W: usize> $trait for Set<W> {
            type Output = Self;

            #[inline(always)]
            fn $name(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
    };
}

operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);
