//! A partial circuit: links taken, links dropped, and all that follows from them.
//!
//! The taken links always form disjoint paths, and every link still free could be taken: neither
//! of its ends is full, it conflicts with no taken link, and it closes no circuit that is shorter
//! than a given length. Propagation takes the links that a vertex cannot do without, and gives up a
//! vertex that has too few. Each such step holds in every completion, so none is lost.

use crate::solve::tour::quotient::network::{Incidence, Link, Network, Node, distance};

/// How many vertices are looked at to choose a branch. It keeps a step cheap on a large board.
const LOOKAHEAD: usize = 128;
/// The number of missed vertices from which counting the reachable ones pays.
const LOOSE: u32 = 4;

/// What a decision led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// More decisions are needed.
    Open,
    /// The taken links are a wanted circuit.
    Circuit,
    /// No completion exists.
    Dead,
}

/// `Err` ends propagation, with a circuit or with none.
type Flow = Result<(), Outcome>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Free,
    Taken,
    Dropped,
}

#[derive(Clone, Copy)]
struct Vertex {
    /// The free links at it.
    free: u32,
    /// The far end of its path; itself while it has no link.
    mate: u32,
    /// The links that it still wants: none once it is full or given up.
    wants: u8,
    required: bool,
    /// Its neighbours in the ring of vertices that still want links.
    before: u32,
    after: u32,
}

#[derive(Clone, Copy)]
enum Change {
    Drop(u32),
    Take(u32),
    Mate { vertex: u32, was: u32 },
    Require(u32),
    GiveUp(u32),
}

#[derive(Clone, Copy)]
struct Totals {
    taken: u32,
    required: u32,
    /// How many more vertices may be given up.
    slack: u32,
    odd: bool,
    /// The ends of the path that grew last.
    latest: Option<[u32; 2]>,
}

/// A point to return to.
#[derive(Clone, Copy)]
pub struct Mark {
    changes: usize,
    totals: Totals,
}

/// A partial circuit in a network.
#[derive(Clone)]
pub struct Partial<'a> {
    network: &'a Network,
    incidence: &'a Incidence,
    /// One more than the network has: the last is the head of the ring.
    vertices: Vec<Vertex>,
    links: Vec<Status>,
    totals: Totals,
    changes: Vec<Change>,
    /// Vertices to look at again.
    pending: Vec<u32>,
    /// Whether so many vertices may be missed that reachability is worth checking.
    loose: bool,
    reached: Vec<bool>,
}

impl<'a> Partial<'a> {
    /// The partial circuit that the network's own demands force, and its outcome.
    pub fn new(network: &'a Network, incidence: &'a Incidence) -> (Self, Outcome) {
        let count = network.nodes.len() as u32;
        let vertex = |v: u32| {
            let free = if v < count { incidence.of(v).len() as u32 } else { 0 };
            Vertex { free, mate: v, wants: 2, required: false, before: v, after: v }
        };
        let slack = network.slack().unwrap_or(0);
        let mut partial = Self {
            network,
            incidence,
            vertices: (0..=count).map(vertex).collect(),
            links: vec![Status::Free; network.links.len()],
            totals: Totals { taken: 0, required: 0, slack, odd: false, latest: None },
            changes: Vec::new(),
            pending: (0..count).collect(),
            loose: slack >= LOOSE,
            reached: vec![false; count as usize],
        };
        let mut ring: Vec<u32> = (0..count).collect();
        ring.sort_by_cached_key(|&v| {
            network.nodes[v as usize].position().map_or(u64::MAX, distance)
        });
        ring.push(count);
        for (&v, &next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            partial.vertices[v as usize].after = next;
            partial.vertices[next as usize].before = v;
        }
        let flow = partial.meet_demands();
        let outcome = partial.settle(flow);
        (partial, outcome)
    }

    fn meet_demands(&mut self) -> Flow {
        let network = self.network;
        network.slack().ok_or(Outcome::Dead)?;
        for vertex in (0..network.nodes.len()).filter(|&v| network.nodes[v].required) {
            self.require(vertex as u32)?;
        }
        for link in (0..network.links.len()).filter(|&link| network.links[link].forced) {
            if self.links[link] == Status::Dropped {
                return Err(Outcome::Dead);
            }
            // A circuit that closes here lacks the forced links that are still to come.
            let is_last = || network.links[link + 1..].iter().all(|later| !later.forced);
            self.take(link as u32).map_err(|end| if is_last() { end } else { Outcome::Dead })?;
        }
        Ok(())
    }

    /// Takes or drops a free link, and follows what that forces.
    pub fn decide(&mut self, link: u32, take: bool) -> Outcome {
        let flow = if take {
            self.take(link)
        } else {
            self.drop_link(link);
            Ok(())
        };
        self.settle(flow)
    }

    fn settle(&mut self, mut flow: Flow) -> Outcome {
        while flow.is_ok()
            && let Some(vertex) = self.pending.pop()
        {
            flow = self.examine(vertex);
        }
        self.pending.clear();
        match flow {
            Err(outcome) => outcome,
            Ok(()) if self.wanting().next().is_none() => Outcome::Dead,
            Ok(()) if self.loose && !self.reaches_enough() => Outcome::Dead,
            Ok(()) => Outcome::Open,
        }
    }

    fn is_required(&self, vertex: &Vertex) -> bool {
        vertex.required || self.totals.slack == 0
    }

    fn examine(&mut self, v: u32) -> Flow {
        let vertex = self.vertices[v as usize];
        if vertex.wants == 0 || vertex.free > u32::from(vertex.wants) {
            return Ok(());
        }
        match (vertex.free == u32::from(vertex.wants), self.is_required(&vertex)) {
            (true, true) => {
                let (link, _) = self.free_links(v).next().expect("it has a free link");
                self.take(link)
            }
            (true, false) => Ok(()),
            (false, true) => Err(Outcome::Dead),
            (false, false) => {
                self.give_up(v);
                Ok(())
            }
        }
    }

    fn give_up(&mut self, v: u32) {
        self.changes.push(Change::GiveUp(v));
        self.vertices[v as usize].wants = 0;
        self.retire(v);
        self.totals.slack -= 1;
        if self.totals.slack == 0 {
            let mut pending = std::mem::take(&mut self.pending);
            pending.extend(self.wanting());
            self.pending = pending;
        }
    }

    fn require(&mut self, v: u32) -> Flow {
        if self.totals.slack > 0 && !self.vertices[v as usize].required {
            self.vertices[v as usize].required = true;
            self.changes.push(Change::Require(v));
            self.totals.required += 1;
            if self.totals.required > self.network.length && !self.network.has_any_length() {
                return Err(Outcome::Dead);
            }
        }
        Ok(())
    }

    fn take(&mut self, link: u32) -> Flow {
        let (network, incidence) = (self.network, self.incidence);
        let Link { ends, odd, .. } = network.links[link as usize];
        let [a, b] = ends.map(|end| self.vertices[end as usize].mate);
        self.links[link as usize] = Status::Taken;
        self.changes.push(Change::Take(link));
        self.totals.taken += 1;
        self.totals.odd ^= odd;
        for end in ends {
            let vertex = &mut self.vertices[end as usize];
            vertex.free -= 1;
            vertex.wants -= 1;
            if vertex.wants == 0 {
                self.retire(end);
            } else {
                self.pending.push(end);
            }
        }
        if a == ends[1] {
            // Each vertex in use is required, so equal numbers mean no other path and none missed.
            let is_whole = !network.has_any_length() || self.totals.taken == self.totals.required;
            let wanted = is_whole && self.totals.odd == network.odd;
            return Err(if wanted { Outcome::Circuit } else { Outcome::Dead });
        }
        ends.into_iter().try_for_each(|end| self.require(end))?;
        for (vertex, mate) in [(a, b), (b, a)] {
            let was = std::mem::replace(&mut self.vertices[vertex as usize].mate, mate);
            self.changes.push(Change::Mate { vertex, was });
        }
        self.totals.latest = Some([a, b]);
        // No more vertices are in use than a circuit has, so one link short means one path.
        if self.totals.taken + 1 < network.length {
            let (near, far) =
                if incidence.of(a).len() < incidence.of(b).len() { (a, b) } else { (b, a) };
            for &(closer, _) in incidence.of(near).iter().filter(|arc| arc.1 == far) {
                self.drop_link(closer);
            }
        }
        for &rival in network.conflicts.get(link as usize).into_iter().flatten() {
            self.drop_link(rival);
        }
        Ok(())
    }

    /// Takes a vertex that wants nothing more out of the ring, and drops its free links.
    fn retire(&mut self, v: u32) {
        let Vertex { before, after, free, .. } = self.vertices[v as usize];
        self.vertices[before as usize].after = after;
        self.vertices[after as usize].before = before;
        if free > 0 {
            for &(link, _) in self.incidence.of(v) {
                self.drop_link(link);
            }
        }
    }

    fn restore(&mut self, v: u32) {
        let Vertex { before, after, .. } = self.vertices[v as usize];
        self.vertices[before as usize].after = v;
        self.vertices[after as usize].before = v;
    }

    fn drop_link(&mut self, link: u32) {
        if self.links[link as usize] == Status::Free {
            self.links[link as usize] = Status::Dropped;
            self.changes.push(Change::Drop(link));
            for end in self.network.links[link as usize].ends {
                let vertex = &mut self.vertices[end as usize];
                vertex.free -= 1;
                if vertex.free <= u32::from(vertex.wants) && vertex.wants > 0 {
                    self.pending.push(end);
                }
            }
        }
    }

    /// Whether the latest path can reach enough vertices, the required ones among them. A circuit
    /// stays connected without its hubs, so the search need not pass through one.
    fn reaches_enough(&mut self) -> bool {
        let network = self.network;
        let mut queue = std::mem::take(&mut self.pending);
        queue.extend(self.totals.latest.into_iter().flatten().find(|&end| !network.is_hub(end)));
        let Some(&start) = queue.first() else { return true };
        self.reached[start as usize] = true;
        let (mut seen, mut fresh, mut required) = (0, 0, 0);
        while let Some(&v) = queue.get(seen) {
            seen += 1;
            let vertex = self.vertices[v as usize];
            fresh += u32::from(vertex.wants);
            required += usize::from(vertex.required);
            let free = self.incidence.of(v).iter();
            let free = free.filter(|arc| self.links[arc.0 as usize] == Status::Free);
            for next in free.map(|arc| arc.1).chain([vertex.mate]) {
                if !network.is_hub(next)
                    && !std::mem::replace(&mut self.reached[next as usize], true)
                {
                    queue.push(next);
                }
            }
        }
        queue.drain(..).for_each(|v| self.reached[v as usize] = false);
        self.pending = queue;
        if network.has_any_length() {
            let is_due = |&v: &u32| self.vertices[v as usize].required && !network.is_hub(v);
            return self.wanting().filter(is_due).count() == required;
        }
        let head = self.vertices.len() - 1;
        let hubs = std::iter::successors(Some(self.vertices[head].before), |&v| {
            Some(self.vertices[v as usize].before)
        })
        .take_while(|&v| v as usize != head && network.is_hub(v));
        fresh += hubs.map(|v| u32::from(self.vertices[v as usize].wants)).sum::<u32>();
        self.totals.taken + fresh / 2 >= network.length
    }

    /// The vertices that still want links, nearest the corner first and hubs last.
    fn wanting(&self) -> impl Iterator<Item = u32> {
        let head = self.vertices.len() as u32 - 1;
        let after = move |v: &u32| Some(self.vertices[*v as usize].after).filter(|&v| v != head);
        std::iter::successors(after(&head), after)
    }

    /// The free links at a vertex, with their far ends.
    pub fn free_links(&self, vertex: u32) -> impl Iterator<Item = (u32, u32)> {
        let arcs = self.incidence.of(vertex).iter().copied();
        arcs.filter(|arc| self.links[arc.0 as usize] == Status::Free)
    }

    /// The vertex to branch at while the outcome is open: a required one with few ways to go on.
    pub fn tightest(&self) -> u32 {
        let (mut best, mut fewest) = (None, u64::MAX);
        for v in self.wanting().take(LOOKAHEAD) {
            let vertex = &self.vertices[v as usize];
            let free = u64::from(vertex.free);
            let ways = if vertex.wants == 1 { free } else { free * (free - 1) / 2 };
            if ways < fewest && self.is_required(vertex) {
                (best, fewest) = (Some(v), ways);
                if ways == 2 {
                    break;
                }
            }
        }
        let growing = self.totals.latest.map(|ends| {
            let [a, b] = ends.map(|end| self.vertices[end as usize].free);
            ends[usize::from(b < a)]
        });
        let growing = growing.filter(|_| self.loose);
        best.filter(|&v| !self.network.is_hub(v))
            .or(growing)
            .or(best)
            .or_else(|| self.wanting().next())
            .expect("an open outcome leaves a vertex that wants links")
    }

    /// A free link that joins the ends of a path, where circuits may have any length.
    pub fn closing_link(&self) -> Option<u32> {
        let mut ends = self.wanting().take_while(|_| self.network.has_any_length());
        ends.find_map(|v| {
            self.free_links(v).find(|arc| arc.1 == self.vertices[v as usize].mate).map(|arc| arc.0)
        })
    }

    pub fn mark(&self) -> Mark {
        Mark { changes: self.changes.len(), totals: self.totals }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.totals = mark.totals;
        while self.changes.len() > mark.changes {
            match self.changes.pop().expect("there are more changes than at the mark") {
                Change::Drop(link) => {
                    self.links[link as usize] = Status::Free;
                    for end in self.network.links[link as usize].ends {
                        self.vertices[end as usize].free += 1;
                    }
                }
                Change::Take(link) => {
                    self.links[link as usize] = Status::Free;
                    for end in self.network.links[link as usize].ends.into_iter().rev() {
                        if self.vertices[end as usize].wants == 0 {
                            self.restore(end);
                        }
                        self.vertices[end as usize].free += 1;
                        self.vertices[end as usize].wants += 1;
                    }
                }
                Change::Mate { vertex, was } => self.vertices[vertex as usize].mate = was,
                Change::Require(vertex) => self.vertices[vertex as usize].required = false,
                Change::GiveUp(vertex) => {
                    self.vertices[vertex as usize].wants = 2;
                    self.restore(vertex);
                }
            }
        }
    }

    pub fn is_free(&self, link: u32) -> bool {
        self.links[link as usize] == Status::Free
    }

    pub fn is_taken(&self, link: u32) -> bool {
        self.links[link as usize] == Status::Taken
    }

    pub fn free(&self) -> impl Iterator<Item = u32> {
        (0..self.links.len() as u32).filter(|&link| self.is_free(link))
    }

    pub fn taken(&self) -> impl Iterator<Item = u32> {
        (0..self.links.len() as u32).filter(|&link| self.is_taken(link))
    }

    /// A network whose circuits are the completions of this one, which must be open. Each path
    /// shrinks to one forced link.
    pub fn remainder(&self) -> Network {
        let mut renamed = vec![u32::MAX; self.vertices.len()];
        let mut rest = Network { odd: self.network.odd ^ self.totals.odd, ..Network::default() };
        for v in self.wanting() {
            renamed[v as usize] = rest.nodes.len() as u32;
            let required = self.is_required(&self.vertices[v as usize]);
            rest.nodes.push(Node { required, ..self.network.nodes[v as usize] });
        }
        if !self.network.has_any_length() {
            rest.length = rest.nodes.len() as u32 - self.totals.slack;
        }
        let mut link_names = vec![None; self.links.len()];
        for (index, link) in self.network.links.iter().enumerate() {
            if self.links[index] == Status::Free {
                link_names[index] = Some(rest.links.len() as u32);
                rest.links.push(Link { ends: link.ends.map(|end| renamed[end as usize]), ..*link });
            }
        }
        for v in self.wanting().filter(|&v| v < self.vertices[v as usize].mate) {
            let ends = [v, self.vertices[v as usize].mate].map(|end| renamed[end as usize]);
            rest.links.push(Link { ends, odd: false, forced: true });
        }
        let kept =
            self.network.conflicts.iter().zip(&link_names).filter(|(_, name)| name.is_some());
        rest.conflicts = kept
            .map(|(rivals, _)| rivals.iter().filter_map(|&r| link_names[r as usize]).collect())
            .collect();
        if !rest.conflicts.is_empty() {
            rest.conflicts.resize(rest.links.len(), Vec::new());
        }
        rest
    }
}
