//! The bitboard search, many nodes at a time.
//!
//! A node holds, for each part still to fill, the 16-bit set of its items that no choice so far
//! excludes; two parts share a word. It is dropped as soon as one of those sets is empty. Nodes
//! with equally many parts left wait together, word by word. One pass takes the lowest item of the
//! next part from each node of a batch, keeps the nodes that have more, and hands the children
//! down. No step branches on the data, so a vector does it for all its lanes at once.

use super::lanes::{Instructions, Lanes, MAX_LANES};
use crate::algo::bits::Bits;
use crate::kernel::error::Result;
use crate::run::Run;

/// The most parts, and the most items in one.
pub const SIDE: usize = 16;
const WORDS: usize = SIDE / 2;
/// The nodes in one pass. A level gets more only while it has fewer than this.
const BATCH: usize = 256;
const CAPACITY: usize = 2 * BATCH + MAX_LANES;
/// Passes between two looks at the clock.
const PASSES: usize = 1 << 13;

const LOW: u32 = 0xFFFF;
const HIGH: u32 = !LOW;

/// The nodes that have some number of parts left. The part to fill next is the last. If their
/// number is odd, the spare half of a word is all ones.
#[derive(Clone)]
struct Level {
    words: [[u32; CAPACITY]; WORDS],
    len: usize,
    /// For each word and each item of the next part: the items that it leaves. See [`Lanes::slot`].
    leaves: [[u32; SIDE]; WORDS],
}

pub struct Kernel {
    /// By the number of parts left.
    levels: Vec<Level>,
    found: u64,
    instructions: Instructions,
}

impl Kernel {
    pub fn new() -> Self {
        Self::with(Instructions::available()[0])
    }

    fn with(instructions: Instructions) -> Self {
        Self { levels: Vec::new(), found: 0, instructions }
    }

    /// Counts the choices of one item from each part, with no two in conflict. The parts are filled
    /// in order. There must be from 1 to 16, each with from 1 to 16 items.
    pub fn count(&mut self, parts: &[Vec<u32>], conflicts: &[Bits], run: &Run) -> Result<u64> {
        let empty = Level { words: [[0; CAPACITY]; WORDS], len: 0, leaves: [[0; SIDE]; WORDS] };
        self.levels.resize(self.levels.len().max(parts.len() + 1), empty);
        let pack = |parts: &[Vec<u32>], is_left: &dyn Fn(u32) -> bool| {
            let mut words = [u32::MAX; WORDS];
            for (place, part) in parts.iter().rev().enumerate() {
                let set =
                    part.iter().rev().fold(0, |set, &item| set << 1 | u32::from(is_left(item)));
                words[place / 2] ^= (set ^ LOW) << (16 * (place % 2));
            }
            words
        };
        for (place, part) in parts.iter().enumerate() {
            let leaves = &mut self.levels[parts.len() - place].leaves;
            for (bit, &item) in part.iter().enumerate() {
                let left =
                    pack(&parts[place + 1..], &|other| !conflicts[item as usize].contains(other));
                (0..WORDS).for_each(|word| leaves[word][(bit + SIDE - 1) % SIDE] = left[word]);
            }
        }
        let (top, root) = (&mut self.levels[parts.len()], pack(parts, &|_| true));
        (0..WORDS).for_each(|word| top.words[word][0] = root[word]);
        top.len = 1;
        self.found = 0;
        while !self.instructions.advance(self) {
            run.check()?;
        }
        Ok(self.found)
    }

    /// Makes some passes, and says whether the search is over. Each is on the deepest level that
    /// has a full batch, or else on the highest that has any node.
    #[inline(always)]
    pub fn advance(&mut self, lanes: impl Lanes) -> bool {
        for _ in 0..PASSES {
            let full = self.levels.iter().position(|level| level.len >= BATCH);
            let Some(left) = full.or_else(|| self.levels.iter().rposition(|level| level.len > 0))
            else {
                return true;
            };
            let (below, above) = self.levels.split_at_mut(left);
            let (level, below) = (&mut above[0], &mut below[left - 1]);
            macro_rules! pass_for {
                ($($parts:literal)+) => {
                    match left {
                        $($parts => pass::<_, $parts>(lanes, level, below),)+
                        _ => {
                            let last = &level.words[0][..std::mem::take(&mut level.len)];
                            self.found += last.iter().map(|set| u64::from((set & LOW).count_ones())).sum::<u64>();
                        }
                    }
                };
            }
            pass_for!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
        }
        false
    }
}

#[inline(always)]
fn pass<L: Lanes, const PARTS: usize>(lanes: L, level: &mut Level, below: &mut Level) {
    let (last, child_words) = ((PARTS - 1) / 2, PARTS / 2);
    let half = lanes.splat(if PARTS.is_multiple_of(2) { HIGH } else { LOW });
    let end = level.len.min(2 * BATCH);
    let start = end.saturating_sub(BATCH);
    // Lanes past the end have no item to take, so they come to nothing.
    level.words[last][end..end + MAX_LANES].fill(0);
    let (mut kept, mut handed) = (start, below.len);
    for at in (start..end).step_by(L::COUNT) {
        // Neither limit is ever passed. Saying so spares a bounds check on every access.
        (kept, handed) = (kept.min(2 * BATCH), handed.min(2 * BATCH));
        let mut node = [half; WORDS];
        for (word, all) in node.iter_mut().zip(&level.words).take(last + 1) {
            *word = lanes.load(&all[at..]);
        }
        let items = lanes.and(node[last], half);
        let item = lanes.lowest_bit(items);
        let slot = lanes.slot(item);
        let mut child = node;
        if PARTS.is_multiple_of(2) {
            child[last] = lanes.or(child[last], half);
        }
        let mut least = lanes.splat(u32::MAX);
        for (word, leaves) in child.iter_mut().zip(&level.leaves).take(child_words) {
            *word = lanes.and(*word, lanes.look_up(leaves, slot));
            least = lanes.least_halves(least, *word);
        }
        let alive = lanes.nonzero(items) & lanes.nonzero_halves(least);
        let has_more = lanes.nonzero(lanes.xor(items, item));
        node[last] = lanes.xor(node[last], item);
        for (word, all) in node.iter().zip(&mut level.words).take(last + 1) {
            lanes.store_some(&mut all[kept..], has_more, *word);
        }
        for (word, all) in child.iter().zip(&mut below.words).take(child_words) {
            lanes.store_some(&mut all[handed..], alive, *word);
        }
        kept += has_more.count_ones() as usize;
        handed += alive.count_ones() as usize;
    }
    (level.len, below.len) = (kept, handed);
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::run::Options;

    fn plainly(parts: &[Vec<u32>], free: &Bits, conflicts: &[Bits]) -> u64 {
        let Some((first, rest)) = parts.split_first() else { return 1 };
        let with = |&item: &u32| {
            let mut free = free.clone();
            free.drop_all(&conflicts[item as usize]);
            plainly(rest, &free, conflicts)
        };
        first.iter().filter(|&&item| free.contains(item)).map(with).sum()
    }

    #[test]
    fn every_instruction_set_counts_as_a_plain_search_does() {
        let run = Run::new(&Options::default());
        let mut random = run.random(1);
        let mut kernels: Vec<_> = Instructions::available().into_iter().map(Kernel::with).collect();
        let mut total = 0;
        for count in (1..=SIDE).chain(1..=SIDE) {
            let part =
                |part| (0..random.random_range(12..=16)).map(|item| 16 * part + item).collect();
            let parts: Vec<Vec<u32>> = (0..count as u32).map(part).collect();
            let density = (3.2 / count as f64).min(0.4) + 0.05;
            let conflicts: Vec<_> = (0..256)
                .map(|_| Bits::new(256, (0..256).filter(|_| random.random_bool(density))))
                .collect();
            let expected = plainly(&parts, &Bits::full(256), &conflicts);
            for kernel in &mut kernels {
                assert_eq!(kernel.count(&parts, &conflicts, &run), Ok(expected));
            }
            total += expected;
        }
        assert!(total > 10_000, "{total}");
    }
}
