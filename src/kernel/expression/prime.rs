//! Primality by the test of Miller and Rabin. With the first twelve primes as bases it is exact
//! below 2^64 (Sorenson and Webster, "Strong pseudoprimes to twelve prime bases", 2017).

const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// Below this, dividing is quicker.
const SMALL: u32 = 1 << 24;

pub fn is_prime(number: i64) -> bool {
    if let Ok(small @ ..SMALL) = u32::try_from(number.max(0)) {
        let is_divisor = |divisor| small % divisor == 0;
        return small == 2
            || (small > 2 && small % 2 == 1 && !(3..=small.isqrt()).step_by(2).any(is_divisor));
    }
    let (number, twos) = (number as u128, (number - 1).trailing_zeros());
    let passes = |&base: &u128| {
        let odd = (number - 1) >> twos;
        let step = |power: u128, at: u32| {
            power * power % number * if odd >> at & 1 == 1 { base } else { 1 } % number
        };
        let first = (0..64).rev().fold(1, step);
        let squares = std::iter::successors(Some(first), |power| Some(power * power % number));
        first == 1 || squares.take(twos as usize).any(|power| power == number - 1)
    };
    twos > 0 && BASES.iter().all(passes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_division_and_knows_strong_pseudoprimes() {
        let by_division = |n: i64| n > 1 && (2..=n.isqrt()).all(|divisor| n % divisor != 0);
        for number in (-3..2000).chain((1 << 24) - 500..(1 << 24) + 2000) {
            assert_eq!(is_prime(number), by_division(number), "{number}");
        }
        assert!(is_prime((1 << 61) - 1));
        assert!(!is_prime(3_215_031_751) && !is_prime(3_825_123_056_546_413_051));
    }
}
