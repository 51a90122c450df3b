//! What one value of one variable does to the fields of a single bit, all at once.
//!
//! Most constraints say "at least one" or "at most one". A bit's fate then depends on that bit
//! alone, so masks can give it for a whole word.

/// What happens to a bit that was 0, and to one that was 1: its new value and the change of score,
/// or `None` if a constraint fails.
pub type Fates = [Option<(u64, i64)>; 2];

#[derive(Clone, Copy)]
struct Word {
    place: usize,
    /// The bits that may not be 0, and those that may not be 1.
    barred: [u64; 2],
    kept: u64,
    flipped: u64,
}

#[derive(Clone, Default)]
pub struct Masks {
    words: Vec<Word>,
    /// The change of score if every bit is 0.
    pub score: i64,
    /// What a bit adds to that if it is 1, by its word and place.
    prices: Vec<(u32, u32, i64)>,
}

impl Masks {
    /// Adds a bit that it does not yet have.
    pub fn add(&mut self, place: usize, shift: u32, fates: Fates) {
        let at = self.words.iter().position(|word| word.place == place).unwrap_or_else(|| {
            self.words.push(Word { place, barred: [0; 2], kept: u64::MAX, flipped: 0 });
            self.words.len() - 1
        });
        let word = &mut self.words[at];
        (0..2).for_each(|old| word.barred[old] |= u64::from(fates[old].is_none()) << shift);
        let [zero, one] = fates.map(|fate| fate.or(fates[0]).or(fates[1]).unwrap_or_default());
        word.kept &= !(u64::from(zero.0 == one.0) << shift);
        word.flipped |= zero.0 << shift;
        self.score += zero.1;
        self.prices.extend((one.1 != zero.1).then_some((place as u32, shift, one.1 - zero.1)));
    }

    /// The state afterwards and the change of score, unless a constraint fails.
    #[inline(always)]
    pub fn apply<const WORDS: usize>(&self, before: &[u64; WORDS]) -> Option<([u64; WORDS], i64)> {
        let (mut state, mut score) = (*before, self.score);
        for word in &self.words {
            let bits = before[word.place];
            if (!bits & word.barred[0]) | (bits & word.barred[1]) != 0 {
                return None;
            }
            state[word.place] = (bits & word.kept) ^ word.flipped;
        }
        for &(place, shift, price) in &self.prices {
            score += (before[place as usize] >> shift & 1) as i64 * price;
        }
        Some((state, score))
    }
}
