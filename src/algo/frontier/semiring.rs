//! What a sweep sums over the partial solutions that reach a state.

use num_bigint::BigUint;

use super::Ways;

pub trait Semiring {
    type Value;

    /// The value of no solutions.
    fn zero(&self) -> Self::Value;

    /// The value of the empty partial solution.
    fn one(&self) -> Self::Value;

    /// Adds to `sum` the solutions of `value`, each taken further in so many ways that gain
    /// `score`. Says whether a traceback should now follow these.
    fn add(&self, sum: &mut Self::Value, value: &Self::Value, score: i64, ways: u64) -> bool;

    /// Whether solutions that can gain at most so much more are still of interest.
    fn is_wanted(&self, _value: &Self::Value, _most_gain: i64) -> bool {
        true
    }

    /// What a value holds outside itself.
    fn heap_bytes(value: &Self::Value) -> u64;
}

/// The best score, and the number of ways to reach it. What can follow a state does not depend on
/// how it was reached, so a worse score there is never part of a best solution. Where all scores
/// are equal, this is the plain count.
#[derive(Default)]
pub struct Maximum {
    /// Lower scores are of no interest. It may be raised during a sweep, but never lowered.
    pub floor: Option<i64>,
}

/// The best score among some solutions, and how many have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Best {
    pub score: i64,
    pub count: BigUint,
}

const NO_SCORE: i64 = i64::MIN;

impl Maximum {
    /// `None` if no solution reaches the floor.
    pub fn best(&self, value: &(i64, Ways)) -> Option<Best> {
        (value.0 != NO_SCORE && self.is_wanted(value, 0))
            .then(|| Best { score: value.0, count: value.1.to_big() })
    }
}

impl Semiring for Maximum {
    type Value = (i64, Ways);

    fn zero(&self) -> Self::Value {
        (NO_SCORE, Ways::Small(0))
    }

    fn one(&self) -> Self::Value {
        (0, Ways::Small(1))
    }

    #[inline(always)]
    fn add(&self, sum: &mut Self::Value, value: &Self::Value, score: i64, ways: u64) -> bool {
        let score = value.0 + score;
        let is_better = score > sum.0;
        match ways {
            _ if score < sum.0 => {}
            1 if is_better => *sum = (score, value.1.clone()),
            _ if is_better => *sum = (score, value.1.times(ways)),
            1 => sum.1.add(&value.1),
            _ => sum.1.add(&value.1.times(ways)),
        }
        is_better
    }

    fn is_wanted(&self, value: &Self::Value, most_gain: i64) -> bool {
        self.floor.is_none_or(|floor| value.0 + most_gain >= floor)
    }

    fn heap_bytes(value: &Self::Value) -> u64 {
        if let Ways::Large(ways) = &value.1 { ways.bits() / 8 + 16 } else { 0 }
    }
}
