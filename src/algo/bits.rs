//! Small sets of numbers, as bits. Two sets that meet in an operation have the same capacity.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// The given members, all below `capacity`.
    pub fn new(capacity: usize, members: impl IntoIterator<Item = u32>) -> Self {
        let mut bits = Self(vec![0; capacity.div_ceil(64)]);
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }

    pub fn full(capacity: usize) -> Self {
        Self::new(capacity, 0..capacity as u32)
    }

    pub fn insert(&mut self, member: u32) {
        self.0[member as usize / 64] |= 1 << (member % 64);
    }

    pub fn remove(&mut self, member: u32) {
        self.0[member as usize / 64] &= !(1 << (member % 64));
    }

    pub fn contains(&self, member: u32) -> bool {
        self.0[member as usize / 64] >> (member % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The number of members that both sets have.
    pub fn shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= b);
    }

    pub fn drop_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= !b);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a |= b);
    }

    /// Takes the members of another set, without allocating.
    pub fn assign(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// Takes the members that two other sets share.
    pub fn assign_shared(&mut self, first: &Self, second: &Self) {
        self.0.iter_mut().zip(&first.0).zip(&second.0).for_each(|((own, a), b)| *own = a & b);
    }

    /// Takes the members of `first` that `second` lacks.
    pub fn assign_without(&mut self, first: &Self, second: &Self) {
        self.0.iter_mut().zip(&first.0).zip(&second.0).for_each(|((own, a), b)| *own = a & !b);
    }

    pub fn first(&self) -> Option<u32> {
        self.iter().next()
    }

    /// The members, in order.
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        let (mut word, mut next) = (0u64, 0);
        std::iter::from_fn(move || {
            while word == 0 {
                word = *self.0.get(next)?;
                next += 1;
            }
            let bit = word.trailing_zeros();
            word &= word - 1;
            Some((next as u32 - 1) * 64 + bit)
        })
    }
}

/// The most bits that one of the words shares with `mask`.
pub fn most_in_common(words: &[u64], mask: u64) -> u32 {
    #[inline(always)]
    fn most(words: &[u64], mask: u64) -> u32 {
        words.iter().map(|word| (word & mask).count_ones()).fold(0, u32::max)
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "avx2,popcnt")]
        fn wide(words: &[u64], mask: u64) -> u32 {
            most(words, mask)
        }
        // Safety: the processor has just said that it has the instructions.
        #[allow(unsafe_code, reason = "vector instructions, behind a check")]
        return unsafe { wide(words, mask) };
    }
    most(words, mask)
}
