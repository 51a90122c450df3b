//! The kernel's operations on vectors of 32-bit lanes: AVX-512, AVX2, and one plain lane.
//!
//! Safety: a value of `Avx512` or `Avx2` is made only here, after the processor has said that it
//! has the instructions. Every use of them needs such a value. Every load and store goes through a
//! slice that was just cut to the vector's length.

use super::kernel::{Kernel, SIDE};

pub const MAX_LANES: usize = 16;

/// A set of lanes is a number with a bit for each.
pub trait Lanes: Copy {
    type Vector: Copy;
    const COUNT: usize;

    fn splat(self, value: u32) -> Self::Vector;
    fn load(self, from: &[u32]) -> Self::Vector;
    /// Writes some lanes side by side, and anything after them, up to a vector's length.
    fn store_some(self, to: &mut [u32], lanes: u32, vector: Self::Vector);
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn lowest_bit(self, a: Self::Vector) -> Self::Vector;
    /// For a single bit: its place, less 1, modulo 16. The exponent of a float gives just that.
    fn slot(self, bit: Self::Vector) -> Self::Vector;
    fn look_up(self, table: &[u32; SIDE], slot: Self::Vector) -> Self::Vector;
    /// The minimum of each 16-bit half.
    fn least_halves(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn nonzero(self, a: Self::Vector) -> u32;

    /// The lanes in which neither half is zero.
    #[inline(always)]
    fn nonzero_halves(self, a: Self::Vector) -> u32 {
        self.nonzero(self.and(a, self.splat(0xFFFF)))
            & self.nonzero(self.and(a, self.splat(!0xFFFF)))
    }
}

/// Instructions that this processor has.
#[derive(Clone, Copy)]
pub enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    Plain,
}

impl Instructions {
    /// The fastest first.
    pub fn available() -> Vec<Self> {
        let all = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            Some(Self::Plain),
        ];
        all.into_iter().flatten().collect()
    }

    pub fn advance(self, kernel: &mut Kernel) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(lanes) => unsafe { lanes.advance(kernel) },
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(lanes) => unsafe { lanes.advance(kernel) },
            Self::Plain => kernel.advance(Plain),
        }
    }
}

/// Methods that must be inlined into the caller that has the instructions switched on.
macro_rules! inlined {
    ($($method:item)+) => { $(#[inline(always)] $method)+ };
}

#[derive(Clone, Copy)]
struct Plain;

impl Lanes for Plain {
    type Vector = u32;
    const COUNT: usize = 1;

    inlined! {
        fn splat(self, value: u32) -> u32 { value }
        fn load(self, from: &[u32]) -> u32 { from[0] }
        fn store_some(self, to: &mut [u32], _lanes: u32, vector: u32) { to[0] = vector; }
        fn and(self, a: u32, b: u32) -> u32 { a & b }
        fn or(self, a: u32, b: u32) -> u32 { a | b }
        fn xor(self, a: u32, b: u32) -> u32 { a ^ b }
        fn lowest_bit(self, a: u32) -> u32 { a & a.wrapping_neg() }
        fn slot(self, bit: u32) -> u32 { bit.trailing_zeros() + 15 }
        fn look_up(self, table: &[u32; SIDE], slot: u32) -> u32 { table[slot as usize % SIDE] }
        fn least_halves(self, a: u32, b: u32) -> u32 {
            (a & 0xFFFF).min(b & 0xFFFF) | (a.min(b) & !0xFFFF)
        }
        fn nonzero(self, a: u32) -> u32 { u32::from(a != 0) }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Kernel, Lanes, SIDE};

    #[derive(Clone, Copy)]
    pub struct Avx512(());

    impl Avx512 {
        pub fn detect() -> Option<Self> {
            let is_there =
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
            (is_there && Avx2::detect().is_some()).then_some(Self(()))
        }

        #[target_feature(enable = "avx512f,avx512bw,popcnt")]
        pub fn advance(self, kernel: &mut Kernel) -> bool {
            kernel.advance(self)
        }
    }

    impl Lanes for Avx512 {
        type Vector = __m512i;
        const COUNT: usize = 16;

        inlined! {
            fn splat(self, value: u32) -> __m512i { unsafe { _mm512_set1_epi32(value as i32) } }
            fn load(self, from: &[u32]) -> __m512i {
                unsafe { _mm512_loadu_si512(from[..16].as_ptr().cast()) }
            }
            fn store_some(self, to: &mut [u32], lanes: u32, vector: __m512i) {
                unsafe {
                    let packed = _mm512_mask_compress_epi32(vector, lanes as u16, vector);
                    _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), packed);
                }
            }
            fn and(self, a: __m512i, b: __m512i) -> __m512i { unsafe { _mm512_and_si512(a, b) } }
            fn or(self, a: __m512i, b: __m512i) -> __m512i { unsafe { _mm512_or_si512(a, b) } }
            fn xor(self, a: __m512i, b: __m512i) -> __m512i { unsafe { _mm512_xor_si512(a, b) } }
            fn lowest_bit(self, a: __m512i) -> __m512i {
                self.and(a, unsafe { _mm512_sub_epi32(self.splat(0), a) })
            }
            fn slot(self, bit: __m512i) -> __m512i {
                unsafe { _mm512_srli_epi32::<23>(_mm512_castps_si512(_mm512_cvtepi32_ps(bit))) }
            }
            fn look_up(self, table: &[u32; SIDE], slot: __m512i) -> __m512i {
                unsafe { _mm512_permutexvar_epi32(slot, self.load(table)) }
            }
            fn least_halves(self, a: __m512i, b: __m512i) -> __m512i {
                unsafe { _mm512_min_epu16(a, b) }
            }
            fn nonzero(self, a: __m512i) -> u32 { unsafe { _mm512_test_epi32_mask(a, a).into() } }
        }
    }

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    /// For each set of eight lanes, its members in order.
    static MEMBERS: [[u32; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut index = 0;
        while index < 256 * 8 {
            let (set, lane): (usize, usize) = (index / 8, index % 8);
            table[set][(set % (1 << lane)).count_ones() as usize] = lane as u32;
            index += 1;
        }
        table
    };

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"))
                .then_some(Self(()))
        }

        #[target_feature(enable = "avx2,popcnt")]
        pub fn advance(self, kernel: &mut Kernel) -> bool {
            kernel.advance(self)
        }
    }

    impl Lanes for Avx2 {
        type Vector = __m256i;
        const COUNT: usize = 8;

        inlined! {
            fn splat(self, value: u32) -> __m256i { unsafe { _mm256_set1_epi32(value as i32) } }
            fn load(self, from: &[u32]) -> __m256i {
                unsafe { _mm256_loadu_si256(from[..8].as_ptr().cast()) }
            }
            fn store_some(self, to: &mut [u32], lanes: u32, vector: __m256i) {
                let members = self.load(&MEMBERS[lanes as usize % 256]);
                unsafe {
                    let packed = _mm256_permutevar8x32_epi32(vector, members);
                    _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), packed);
                }
            }
            fn and(self, a: __m256i, b: __m256i) -> __m256i { unsafe { _mm256_and_si256(a, b) } }
            fn or(self, a: __m256i, b: __m256i) -> __m256i { unsafe { _mm256_or_si256(a, b) } }
            fn xor(self, a: __m256i, b: __m256i) -> __m256i { unsafe { _mm256_xor_si256(a, b) } }
            fn lowest_bit(self, a: __m256i) -> __m256i {
                self.and(a, unsafe { _mm256_sub_epi32(self.splat(0), a) })
            }
            fn slot(self, bit: __m256i) -> __m256i {
                unsafe { _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(bit))) }
            }
            fn look_up(self, table: &[u32; SIDE], slot: __m256i) -> __m256i {
                unsafe {
                    let low = _mm256_permutevar8x32_ps(_mm256_castsi256_ps(self.load(table)), slot);
                    let high = _mm256_castsi256_ps(self.load(&table[8..]));
                    let high = _mm256_permutevar8x32_ps(high, slot);
                    let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(slot));
                    _mm256_castps_si256(_mm256_blendv_ps(low, high, is_high))
                }
            }
            fn least_halves(self, a: __m256i, b: __m256i) -> __m256i {
                unsafe { _mm256_min_epu16(a, b) }
            }
            fn nonzero(self, a: __m256i) -> u32 {
                unsafe {
                    let is_zero = _mm256_castsi256_ps(_mm256_cmpeq_epi32(a, self.splat(0)));
                    _mm256_movemask_ps(is_zero) as u32 ^ 0xFF
                }
            }
            fn nonzero_halves(self, a: __m256i) -> u32 {
                self.nonzero(unsafe { _mm256_cmpeq_epi16(a, self.splat(0)) }) ^ 0xFF
            }
        }
    }
}
