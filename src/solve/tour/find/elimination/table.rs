//! The ways in which a Hamiltonian cycle can pass through a set of edges.
//!
//! The *boundary* of the set is the vertices that have edges both in it and outside. The cycle
//! meets the set in disjoint paths that cover its inner vertices, and the rest of the graph can
//! tell only which boundary vertices those paths pass through, and which they join. That is a
//! *state*. One choice of edges is kept for each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::representatives::Representatives;

/// The most vertices on two boundaries together. A place among them takes four bits.
pub const MAX_BOUNDARY: usize = 15;

/// The mate of a vertex that has both its edges.
const FULL: u8 = 15;

/// For each place of the boundary: itself if no path touches it, the far end of the path that ends
/// there, or [`FULL`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State(u64);

type Mates = [u8; 16];

const UNTOUCHED: Mates = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, FULL];

impl State {
    fn mate(self, place: usize) -> u8 {
        (self.0 >> (4 * place) & 15) as u8
    }

    pub fn is_full(self, place: usize) -> bool {
        self.mate(place) == FULL
    }

    /// The far end of the path that ends at this place.
    pub fn far_end(self, place: usize) -> Option<usize> {
        Some(usize::from(self.mate(place))).filter(|&far| far != place && !self.is_full(place))
    }
}

/// Where a table's edges come from.
pub enum Origin {
    Edge(u32, u32),
    /// Two earlier tables, and for each state the pair of theirs that makes it.
    Join([usize; 2], Vec<[u32; 2]>),
}

pub struct Table {
    /// Each vertex in order, with the number of its edges that lie outside.
    pub boundary: Vec<(u32, u32)>,
    pub states: Vec<State>,
    /// The vertices that have all their edges inside.
    inner: usize,
    pub origin: Origin,
}

/// Bits for places: where a path ends, and where one passes through.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Degrees {
    ends: u16,
    full: u16,
}

/// A state of one table, in the places of two.
struct Widened {
    number: u32,
    mates: Mates,
    degrees: Degrees,
}

impl Table {
    /// One edge, with the degrees of its ends. State 0 uses it.
    pub fn of_edge((u, v): (u32, u32), degrees: &[u32], is_pinned: bool) -> Self {
        let boundary: Vec<_> =
            [u.min(v), u.max(v)].map(|end| (end, degrees[end as usize] - 1)).into();
        let is_needed = is_pinned || boundary.iter().any(|end| end.1 < 2);
        let states = if is_needed { vec![State(0x01)] } else { vec![State(0x01), State(0x10)] };
        Self { boundary, states, inner: 0, origin: Origin::Edge(u, v) }
    }

    /// The states in the places of a larger boundary, grouped by their degrees at `shared` places.
    fn widened(&self, boundary: &[(u32, u32)], shared: u16) -> Vec<(Degrees, Vec<Widened>)> {
        let place_of =
            |&(vertex, _): &(u32, u32)| boundary.partition_point(|other| other.0 < vertex);
        let places: Vec<usize> = self.boundary.iter().map(place_of).collect();
        let mut groups = FxHashMap::<Degrees, Vec<Widened>>::default();
        for (number, state) in (0..).zip(&self.states) {
            let (mut mates, mut degrees) = (UNTOUCHED, Degrees { ends: 0, full: 0 });
            for (own, &place) in places.iter().enumerate() {
                if state.is_full(own) {
                    (mates[place], degrees.full) = (FULL, degrees.full | 1 << place);
                } else if let Some(far) = state.far_end(own) {
                    (mates[place], degrees.ends) = (places[far] as u8, degrees.ends | 1 << place);
                }
            }
            let key = Degrees { ends: degrees.ends & shared, full: degrees.full & shared };
            groups.entry(key).or_default().push(Widened { number, mates, degrees });
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_unstable_by_key(|group| group.0);
        groups
    }
}

/// Two tables that are to become one.
pub struct Join<'a> {
    tables: [&'a Table; 2],
    /// The vertices of either boundary, each with its edges outside both tables.
    boundary: Vec<(u32, u32)>,
    shared: u16,
}

impl<'a> Join<'a> {
    /// `None` if the boundaries are too large together.
    pub fn new(tables: [&'a Table; 2], degrees: &[u32]) -> Option<Self> {
        let mut both = [&tables[0].boundary[..], &tables[1].boundary].concat();
        both.sort_unstable();
        let (mut boundary, mut shared) = (Vec::new(), 0u32);
        for same in both.chunk_by(|a, b| a.0 == b.0) {
            shared |= (same.len() as u32 - 1) << boundary.len();
            boundary.push(match *same {
                [(vertex, first), (_, second)] => {
                    (vertex, first + second - degrees[vertex as usize])
                }
                _ => same[0],
            });
        }
        (boundary.len() <= MAX_BOUNDARY).then_some(Self { tables, boundary, shared: shared as u16 })
    }

    /// The places with at most so many edges left outside.
    fn places_with(&self, most: u32) -> u16 {
        self.boundary.iter().enumerate().map(|(place, end)| u16::from(end.1 <= most) << place).sum()
    }

    /// The table of all their edges, unless that takes more than `most_pairs` pairs of states or
    /// has more than `most_states`. The pairs that were looked at are added to `work`.
    pub fn table(
        &self,
        numbers: [usize; 2],
        vertices: usize,
        (most_pairs, most_states): (u64, usize),
        work: &mut u64,
    ) -> Option<Table> {
        let [firsts, seconds] = self.tables.map(|table| table.widened(&self.boundary, self.shared));
        let (must_fill, must_touch) = (self.places_with(0), self.places_with(1));
        let fit = |a: Degrees, b: Degrees| {
            let (touched_a, touched_b) = (a.ends | a.full, b.ends | b.full);
            (a.full & touched_b) | (b.full & touched_a) == 0
                && must_fill & self.shared & !(a.full | b.full | a.ends & b.ends) == 0
                && must_touch & self.shared & !(touched_a | touched_b) == 0
        };
        let kept: Vec<usize> =
            (0..self.boundary.len()).filter(|place| must_fill >> place & 1 == 0).collect();
        let mut renumbered = UNTOUCHED;
        (0..).zip(&kept).for_each(|(new, &old)| renumbered[old] = new);
        let inner = self.tables[0].inner + self.tables[1].inner;
        let may_close = inner + self.boundary.len() == vertices;

        let limit = *work + most_pairs;
        *work += 4 * (self.tables[0].states.len() + self.tables[1].states.len()) as u64;
        let mut representatives = Representatives::default();
        let (mut seen, mut states, mut pairs) = (FxHashSet::default(), Vec::new(), Vec::new());
        for (first_degrees, first) in &firsts {
            *work += 1 + seconds.len() as u64 / 16;
            for (_, second) in seconds.iter().filter(|second| fit(*first_degrees, second.0)) {
                *work += (first.len() * second.len()) as u64;
                if *work > limit || states.len() > most_states {
                    return None;
                }
                for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
                    let Some(mates) = self.combined(a, b, may_close) else { continue };
                    if (0..self.boundary.len())
                        .any(|at| must_fill >> at & 1 == 1 && mates[at] != FULL)
                    {
                        continue;
                    }
                    let mate = |&place: &usize| u64::from(renumbered[usize::from(mates[place])]);
                    let state =
                        State(kept.iter().rev().fold(0, |bits, place| bits << 4 | mate(place)));
                    if seen.insert(state) && representatives.admit(state, kept.len()) {
                        states.push(state);
                        pairs.push([a.number, b.number]);
                    }
                }
            }
        }
        Some(Table {
            boundary: kept.iter().map(|&place| self.boundary[place]).collect(),
            states,
            inner: inner + must_fill.count_ones() as usize,
            origin: Origin::Join(numbers, pairs),
        })
    }

    /// The paths of two states together. They may close only into a cycle through every vertex.
    fn combined(&self, first: &Widened, second: &Widened, may_close: bool) -> Option<Mates> {
        let (mut mates, mut cycles) = (first.mates, 0);
        for u in 0..self.boundary.len() {
            let v = usize::from(second.mates[u]);
            if second.degrees.full >> u & 1 == 1 {
                mates[u] = FULL;
            } else if u < v {
                let (far_u, far_v) = (mates[u], mates[v]);
                (mates[u], mates[v]) = (FULL, FULL);
                if usize::from(far_u) == v {
                    cycles += 1;
                } else {
                    (mates[usize::from(far_u)], mates[usize::from(far_v)]) = (far_v, far_u);
                }
            }
        }
        let is_whole =
            || may_close && mates[..self.boundary.len()].iter().all(|&mate| mate == FULL);
        (cycles == 0 || (cycles == 1 && is_whole())).then_some(mates)
    }
}
