//! The constraints as bit sets, with propagation and the split into components.
//!
//! Invariant: at a [`Node`], each variable of an open row or of a clique is free in that node or
//! has its value in `ones`. A row is closed once it is met, or once an open clause implies it.

use super::rows::{Inequality, Literal, Rows};
use super::set::Set;

/// Some variables that are still to be decided, and the rows that still bind them.
#[derive(Clone, Copy)]
pub struct Node<const W: usize> {
    pub free: Set<W>,
    pub open: Set<W>,
    /// The true variables. The others are free, here or in another component, or false.
    pub ones: Set<W>,
}

/// The literals of a row that have one weight.
#[derive(Clone, Copy)]
pub struct Group<const W: usize> {
    pub weight: i64,
    /// The variables that count when false, and those that count when true.
    pub literals: [Set<W>; 2],
}

impl<const W: usize> Group<W> {
    #[inline(always)]
    pub fn variables(&self) -> Set<W> {
        self.literals[0] | self.literals[1]
    }
}

pub struct Row<const W: usize> {
    pub variables: Set<W>,
    /// The heaviest first.
    pub groups: Vec<Group<W>>,
    need: i64,
    pub is_priced: bool,
}

impl<const W: usize> Row<W> {
    fn new(inequality: &Inequality) -> Self {
        let mut terms = inequality.terms.clone();
        terms.sort_by_key(|term| -term.1);
        let group = |terms: &[(Literal, i64)]| {
            let at = |value| Set::of(terms.iter().filter(|x| x.0.1 == value).map(|x| x.0.0));
            Group { weight: terms[0].1, literals: [false, true].map(at) }
        };
        Self {
            variables: Set::of(terms.iter().map(|term| term.0.0)),
            groups: terms.chunk_by(|a, b| a.1 == b.1).map(group).collect(),
            need: inequality.need,
            is_priced: inequality.is_priced,
        }
    }

    /// The bits that hold what it needs while it is open.
    pub fn need_bits(&self) -> u32 {
        self.need.ilog2() + 1
    }

    /// What the free literals must still give.
    #[inline]
    pub fn need(&self, node: &Node<W>) -> i64 {
        let given = |group: &Group<W>| {
            let true_literals =
                (group.literals[1] & node.ones) | (group.literals[0] - node.ones - node.free);
            group.weight * i64::from(true_literals.len())
        };
        self.need - self.groups.iter().map(given).sum::<i64>()
    }
}

/// What giving one value to one variable does.
#[derive(Clone, Copy)]
struct Effect<const W: usize> {
    /// The variables that the cliques then make false, and those that they make true.
    implied: [Set<W>; 2],
    /// The clauses that it meets.
    meets: Set<W>,
}

/// The variables that share a clique with one variable, and the rows that hold it.
#[derive(Clone, Copy)]
pub struct Links<const W: usize> {
    pub neighbours: Set<W>,
    pub rows: Set<W>,
}

pub struct Formula<const W: usize> {
    pub rows: Vec<Row<W>>,
    pub cliques: Vec<Row<W>>,
    pub links: Vec<Links<W>>,
    /// The rows that are clauses.
    pub clauses: Set<W>,
    effects: Vec<[Effect<W>; 2]>,
}

/// Why values cannot be given: the row that fails, unless it is a clique.
pub struct Conflict(pub Option<usize>);

impl<const W: usize> Formula<W> {
    pub fn new(variables: usize, Rows { cliques, others }: &Rows) -> Self {
        let none = Set::EMPTY;
        let mut effects = vec![[Effect { implied: [none; 2], meets: none }; 2]; variables];
        let mut links = vec![Links { neighbours: none, rows: none }; variables];
        for (number, row) in others.iter().enumerate() {
            for &((variable, value), _) in &row.terms {
                links[variable].rows.insert(number);
                if row.is_clause() {
                    effects[variable][usize::from(value)].meets.insert(number);
                }
            }
        }
        let cliques: Vec<Row<W>> = cliques.iter().map(Row::new).collect();
        for clique in &cliques {
            let literals = clique.groups[0].literals;
            for variable in clique.variables.iter() {
                let itself = Set::of([variable]);
                let failing = &mut effects[variable][usize::from(literals[0].has(variable))];
                (0..2).for_each(|value| failing.implied[value] |= literals[value] - itself);
                links[variable].neighbours |= clique.variables - itself;
            }
        }
        let clauses = Set::of((0..others.len()).filter(|&number| others[number].is_clause()));
        Self { rows: others.iter().map(Row::new).collect(), cliques, links, clauses, effects }
    }

    /// Everything free and open, before any propagation.
    pub fn root(&self) -> Node<W> {
        let (free, open) = (Set::of(0..self.links.len()), Set::of(0..self.rows.len()));
        Node { free, open, ones: Set::EMPTY }
    }

    /// Makes some variables false and some true, and propagates. The rows that are `stale` are
    /// looked at even if none of their variables changes.
    pub fn assign(
        &self,
        node: &mut Node<W>,
        values: [Set<W>; 2],
        mut stale: Set<W>,
    ) -> Result<(), Conflict> {
        let (mut queue, mut shortened) = (Set::EMPTY, Set::EMPTY);
        force(node, values, &mut queue)?;
        loop {
            while let Some(variable) = queue.pop() {
                let effect = &self.effects[variable][usize::from(node.ones.has(variable))];
                node.open -= effect.meets;
                stale |= self.links[variable].rows;
                force(node, effect.implied, &mut queue)?;
            }
            stale &= node.open;
            let Some(number) = stale.pop() else { break };
            shortened.insert(number);
            let forced = self.examine(number, node).ok_or(Conflict(Some(number)))?;
            force(node, forced, &mut queue)?;
        }
        self.close_subsumed(node, shortened & self.clauses & node.open);
        Ok(())
    }

    /// The values that an open row forces, or `None` if it fails. Closes it if it is met.
    #[inline(always)]
    fn examine(&self, number: usize, node: &mut Node<W>) -> Option<[Set<W>; 2]> {
        let (row, mut forced) = (&self.rows[number], [Set::EMPTY; 2]);
        if self.clauses.has(number) {
            let mut free = row.variables & node.free;
            free.pop()?;
            if free.is_empty() {
                forced = row.groups[0].literals.map(|literals| literals & node.free);
            }
            return Some(forced);
        }
        let need = row.need(node);
        if need <= 0 {
            node.open.remove(number);
            return Some(forced);
        }
        let within_reach =
            |group: &Group<W>| group.weight * i64::from((group.variables() & node.free).len());
        let slack = row.groups.iter().map(within_reach).sum::<i64>() - need;
        for group in row.groups.iter().take_while(|group| group.weight > slack) {
            (0..2).for_each(|value| forced[value] |= group.literals[value] & node.free);
        }
        (slack >= 0).then_some(forced)
    }

    /// Closes each clause that has all the free literals of one of these. Components then come
    /// apart sooner, and more of them have one key.
    #[inline(always)]
    fn close_subsumed(&self, node: &mut Node<W>, clauses: Set<W>) {
        for number in clauses.iter() {
            if !node.open.has(number) {
                continue;
            }
            let (row, mut wider) = (&self.rows[number], node.open);
            let positive = row.groups[0].literals[1];
            wider.remove(number);
            for variable in (row.variables & node.free).iter() {
                wider &= self.effects[variable][usize::from(positive.has(variable))].meets;
                if wider.is_empty() {
                    break;
                }
            }
            node.open -= wider;
        }
    }

    /// Takes the component of the first free variable out of the node.
    #[inline]
    pub fn take_component(&self, node: &mut Node<W>) -> Option<Node<W>> {
        let whole = *node;
        let mut reached = Set::of([node.free.pop()?]);
        while !reached.is_empty() && !node.free.is_empty() {
            let (mut next, mut rows) = (Set::EMPTY, Set::EMPTY);
            for variable in reached.iter() {
                next |= self.links[variable].neighbours;
                rows |= self.links[variable].rows;
            }
            rows &= node.open;
            node.open -= rows;
            rows.iter().for_each(|row| next |= self.rows[row].variables);
            reached = next & node.free;
            node.free -= reached;
        }
        if node.free.is_empty() {
            return Some(whole);
        }
        Some(Node { free: whole.free - node.free, open: whole.open - node.open, ones: whole.ones })
    }
}

/// Gives the values to those of the variables that are free, and queues them.
#[inline(always)]
fn force<const W: usize>(
    node: &mut Node<W>,
    [zeros, ones]: [Set<W>; 2],
    queue: &mut Set<W>,
) -> Result<(), Conflict> {
    let changed = (zeros | ones) & node.free;
    node.ones |= ones & node.free;
    node.free -= changed;
    *queue |= changed;
    let clashes = (ones - node.ones) | (zeros & node.ones);
    if clashes.is_empty() { Ok(()) } else { Err(Conflict(None)) }
}
