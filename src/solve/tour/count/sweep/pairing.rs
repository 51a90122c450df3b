//! Which path ends on the frontier belong together, packed in one word.
//!
//! The ends are numbered from 0 in the order of their slots, and field `i` holds the partner of
//! end `i`. Fields past the last end are zero, so equal pairings are equal words. A change
//! renumbers all fields at once, with no loop.

use super::word::Word;

/// What a new stretch of path does to a pairing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Nothing.
    Keep,
    /// It is a new path, whose ends get these numbers, the lower first.
    Start(u8, u8),
    /// It lengthens a path, so that the end of the first number gets the second.
    Extend(u8, u8),
    /// It joins two ends, the lower first.
    Join(u8, u8),
}

impl Change {
    /// More than any `kind`.
    pub const KINDS: usize = 1 << 10;

    /// A number of its own for each change on up to 16 ends.
    pub fn kind(self) -> usize {
        let (sort, a, b) = match self {
            Self::Keep => (0, 0, 0),
            Self::Start(a, b) => (1, a, b),
            Self::Extend(a, b) => (2, a, b),
            Self::Join(a, b) => (3, a, b),
        };
        sort << 8 | usize::from(a) << 4 | usize::from(b)
    }
}

fn field<W: Word>(pairing: W, index: usize) -> usize {
    (pairing >> (index * W::FIELD)).low() as usize & ((1 << W::FIELD) - 1)
}

/// The mask of the fields below `index`.
fn below<W: Word>(index: usize) -> W {
    W::mask(index * W::FIELD)
}

/// A function that puts 1 in each of the first `ends` fields that holds `least` or more.
fn at_least<W: Word>(least: usize, ends: usize) -> impl Fn(W) -> W {
    let top = W::FIELD_ONES << (W::FIELD - 1);
    let live = if least >> W::FIELD == 0 { top & below(ends) } else { W::zero() };
    let least = W::FIELD_ONES * W::of(least & ((1 << W::FIELD) - 1));
    move |word| {
        // The top bits are set first, so that no borrow leaves a field.
        let rest_is_enough = (word | top).wrapping_sub(&(least & !top));
        (((word & !least) | (!(word ^ least) & rest_is_enough)) & live) >> (W::FIELD - 1)
    }
}

/// [`Change::Start`] on a pairing of `ends` ends.
pub fn start<W: Word>(first: usize, second: usize, ends: usize) -> impl Fn(W) -> Option<W> {
    let (once, twice) = (at_least::<W>(first, ends), at_least::<W>(second - 1, ends));
    let (low, not_high) = (below::<W>(first), below::<W>(second - 1));
    let pair = W::of(second) << (first * W::FIELD) | W::of(first) << (second * W::FIELD);
    move |word| {
        let word = word.wrapping_add(&once(word)).wrapping_add(&twice(word));
        let (middle, high) = (word & not_high & !low, word & !not_high);
        Some(word & low | middle << W::FIELD | high << (2 * W::FIELD) | pair)
    }
}

/// [`Change::Extend`] on a pairing of `ends` ends.
pub fn extend<W: Word>(from: usize, to: usize, ends: usize) -> impl Fn(W) -> Option<W> {
    let rises = from < to;
    // The ends between the two numbers move one step against the end that passes them.
    let (lose, gain) = if rises { (from + 1, to + 1) } else { (from, to) };
    let (lose, gain) = (at_least::<W>(lose, ends), at_least::<W>(gain, ends));
    let span = below::<W>(from.max(to) + 1) & !below::<W>(from.min(to));
    let passed = span & !(W::mask(W::FIELD) << (from * W::FIELD));
    move |word| {
        let partner = field(word, from);
        let word = word.wrapping_add(&gain(word)).wrapping_sub(&lose(word));
        let word = word ^ W::of(from ^ to) << (partner * W::FIELD);
        let shifted = if rises { (word & passed) >> W::FIELD } else { (word & passed) << W::FIELD };
        Some(word & !span | shifted | W::of(field(word, from)) << (to * W::FIELD))
    }
}

/// [`Change::Join`] on a pairing of `ends` ends. It gives `None` if that closes a circuit while
/// another path is left.
pub fn join<W: Word>(first: usize, second: usize, ends: usize) -> impl Fn(W) -> Option<W> {
    let (once, twice) = (at_least::<W>(first, ends - 2), at_least::<W>(second, ends - 2));
    let (low, not_high) = (below::<W>(first), below::<W>(second - 1));
    move |word| {
        let (a, b) = (field(word, first), field(word, second));
        let word = word ^ W::of(first ^ b) << (a * W::FIELD) ^ W::of(second ^ a) << (b * W::FIELD);
        let word =
            word & low | word >> W::FIELD & not_high & !low | word >> (2 * W::FIELD) & !not_high;
        let word = word.wrapping_sub(&once(word)).wrapping_sub(&twice(word));
        (a != second || ends == 2).then_some(word)
    }
}

/// Any change on a pairing of `ends` ends.
pub fn changed<W: Word>(change: Change, ends: usize) -> Box<dyn Fn(W) -> Option<W>> {
    match change {
        Change::Keep => Box::new(Some),
        Change::Start(a, b) => Box::new(start(a.into(), b.into(), ends)),
        Change::Extend(a, b) => Box::new(extend(a.into(), b.into(), ends)),
        Change::Join(a, b) => Box::new(join(a.into(), b.into(), ends)),
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, seq::SliceRandom};

    use super::*;

    /// Packs the pairing in which ends with the same name are partners.
    fn pack<W: Word>(names: &[usize]) -> W {
        (0..names.len()).fold(W::zero(), |word, end| {
            let partner = (0..names.len()).find(|&i| i != end && names[i] == names[end]).unwrap();
            word | W::of(partner) << (end * W::FIELD)
        })
    }

    fn changes_agree_with_lists<W: Word + std::fmt::Debug>() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..5000 {
            let ends = 2 * random.random_range(1..=W::ENDS / 2);
            let mut names: Vec<_> = (0..ends).map(|end| end / 2).collect();
            names.shuffle(&mut random);
            let second = random.random_range(1..ends);
            let first = random.random_range(0..second);
            let mut rest = names.clone();
            let (b, a) = (rest.remove(second), rest.remove(first));
            if a == b {
                assert_eq!(start(first, second, ends - 2)(pack::<W>(&rest)), Some(pack(&names)));
            }
            rest.iter_mut().filter(|name| **name == b).for_each(|name| *name = a);
            let joined = (a != b || ends == 2).then(|| pack::<W>(&rest));
            assert_eq!(join(first, second, ends)(pack::<W>(&names)), joined);
            for (from, to) in [(first, second), (second, first)] {
                let mut moved = names.clone();
                let name = moved.remove(from);
                moved.insert(to, name);
                assert_eq!(extend(from, to, ends)(pack::<W>(&names)), Some(pack(&moved)));
            }
        }
    }

    #[test]
    fn packed_changes_agree_with_lists_in_both_widths() {
        changes_agree_with_lists::<u64>();
        changes_agree_with_lists::<u128>();
    }
}
