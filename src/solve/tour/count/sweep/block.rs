//! The states of a run of profiles: for each profile its pairings, and for each pairing the number
//! of ways to reach it.
//!
//! A profile is *full* if it has a count, perhaps 0, for every pairing in the catalogue. It then
//! stores no pairings. Its counts take as many bytes as the greatest needs, the lowest byte first.

use super::catalogue::Catalogue;
use super::word::Word;

/// Where one profile's states start. The next profile's say where they end.
#[derive(Clone, Copy, Default)]
struct Start {
    counts: usize,
    pairings: u32,
    /// The bytes in each count.
    width: u32,
}

/// The states of consecutive profiles.
#[derive(Clone)]
pub struct Block<W> {
    starts: Vec<Start>,
    pairings: Vec<W>,
    /// Counts are read a limb at a time, so some spare bytes follow the last.
    counts: Vec<u8>,
    /// The bits in the greatest count.
    pub bits: usize,
    pub states: usize,
}

/// The states of one profile.
#[derive(Clone, Copy)]
pub struct States<'a, W> {
    pub pairings: &'a [W],
    pub is_full: bool,
    counts: &'a [u8],
    width: usize,
}

impl<W> States<'_, W> {
    /// The 64-bit limb at index `place` of the count of `state`.
    pub fn limb(&self, state: usize, place: usize) -> u64 {
        let bytes = &self.counts[state * self.width + 8 * place..][..8];
        let mask = u64::mask(8 * self.width.saturating_sub(8 * place));
        u64::from_le_bytes(bytes.try_into().expect("there are eight")) & mask
    }

    /// Adds each count, which must fit a limb, to the sum that has its place in `places`.
    pub fn scatter(&self, places: &[u16], sums: &mut [u64]) {
        fn widened<const WIDTH: usize>(counts: &[u8], places: &[u16], sums: &mut [u64]) {
            for (count, &place) in counts.as_chunks::<WIDTH>().0.iter().zip(places) {
                let mut limb = [0; 8];
                limb[..WIDTH].copy_from_slice(count);
                sums[usize::from(place)] += u64::from_le_bytes(limb);
            }
        }
        match self.width {
            1 => widened::<1>(self.counts, places, sums),
            2 => widened::<2>(self.counts, places, sums),
            3 => widened::<3>(self.counts, places, sums),
            4 => widened::<4>(self.counts, places, sums),
            _ => (0..).zip(places).for_each(|(state, &place)| {
                sums[usize::from(place)] += self.limb(state, 0);
            }),
        }
    }

    /// A state's count, the lowest byte first.
    pub fn count(&self, state: usize) -> &[u8] {
        &self.counts[state * self.width..][..self.width]
    }
}

impl<W> Default for Block<W> {
    fn default() -> Self {
        let starts = vec![Start::default()];
        Self { starts, pairings: Vec::new(), counts: Vec::new(), bits: 0, states: 0 }
    }
}

impl<W: Word> Block<W> {
    /// The states of a profile whose number of path ends is `ends`.
    pub fn states<'a>(
        &'a self,
        profile: usize,
        ends: usize,
        catalogue: &'a Catalogue<W>,
    ) -> States<'a, W> {
        let (start, end) = (self.starts[profile], self.starts[profile + 1]);
        let is_full = start.pairings == end.pairings && start.counts < end.counts;
        let pairings = match is_full {
            true => &catalogue.page(ends).pairings,
            false => &self.pairings[start.pairings as usize..end.pairings as usize],
        };
        States {
            pairings,
            is_full,
            counts: &self.counts[start.counts..],
            width: end.width as usize,
        }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.starts) + size_of_val(&*self.pairings) + self.counts.len()) as u64
    }

    /// Adds a profile, with `limbs` limbs for each count. A full one is given no pairings.
    pub fn push(&mut self, pairings: &[W], counts: &[u64], limbs: usize) {
        let used = |place: usize| match limbs {
            1 => counts.iter().fold(0, |used, limb| used | limb),
            _ => counts.iter().skip(place).step_by(limbs).fold(0, |used, limb| used | limb),
        };
        let bits = |place| Some(64 * place + 1 + used(place).checked_ilog2()? as usize);
        let bits = (0..limbs).rev().find_map(bits).unwrap_or(0);
        let (width, start) = (bits.div_ceil(8), self.starts[self.starts.len() - 1].counts);
        let states = if limbs == 1 { counts.len() } else { counts.len() / limbs };
        let end = start + states * width;
        // The next step may read one limb more than this one wrote.
        if self.counts.len() < end + 8 * (limbs + 1) {
            self.counts.resize(2 * end + 8 * (limbs + 1), 0);
        }
        pack(counts, limbs, width, &mut self.counts[start..]);
        if width > 0 {
            self.pairings.extend_from_slice(pairings);
            (self.bits, self.states) = (self.bits.max(bits), self.states + states);
        }
        let (pairings, width) = (self.pairings.len() as u32, width as u32);
        self.starts.push(Start { counts: end, pairings, width });
    }

    /// The profiles so far, with no room to spare. This block keeps its buffers for the next ones.
    pub fn take(&mut self, limbs: usize) -> Self {
        let end = self.starts[self.starts.len() - 1].counts + 8 * (limbs + 1);
        let block = Self {
            starts: self.starts.clone(),
            pairings: self.pairings.clone(),
            counts: self.counts[..end].to_vec(),
            ..*self
        };
        self.starts.truncate(1);
        self.pairings.clear();
        (self.bits, self.states) = (0, 0);
        block
    }
}

/// Writes the lowest `width` bytes of each count, and may spoil as many bytes more as one count has.
fn pack(counts: &[u64], limbs: usize, width: usize, bytes: &mut [u8]) {
    // With the width known, the compiler packs several counts at once.
    fn narrowed<const WIDTH: usize>(counts: &[u64], bytes: &mut [u8]) {
        for (packed, count) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(counts) {
            packed.copy_from_slice(&count.to_le_bytes()[..WIDTH]);
        }
    }
    match (limbs, width) {
        (1, 1) => narrowed::<1>(counts, bytes),
        (1, 2) => narrowed::<2>(counts, bytes),
        (1, _) => (0..).zip(counts).for_each(|(state, count)| {
            bytes[state * width..][..8].copy_from_slice(&count.to_le_bytes());
        }),
        _ => (0..).zip(counts.chunks_exact(limbs)).for_each(|(state, count)| {
            narrowed::<8>(count, &mut bytes[state * width..]);
        }),
    }
}
