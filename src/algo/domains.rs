//! Depth-first search with forward checking, for a few variables that hold numbers.
//!
//! Magic squares and cryptarithms teach clause learning little, and there a node of this search costs
//! a small part of a conflict. Each domain is a word of bits. A sum removes the values that its other
//! terms cannot make up, all-different removes those that are taken, and any other rule is evaluated
//! on each value of its last open variable. A value is removed only if no solution has it, and the
//! two branches of a node part its solutions. So each solution is met once.

use std::collections::BTreeMap;

use super::learning::Progress;
use crate::kernel::model::{Bit, Linear, Model, Node, Row, Term, Values};

/// A set of variables is a word of bits too.
const MOST_VARIABLES: usize = u128::BITS as usize;
const MOST_VALUES: usize = u64::BITS as usize;
const MOST_NODES: usize = 20_000;
/// A rule of more variables is checked too late to be of use by evaluating it.
const MOST_EVALUATED: u32 = 8;

/// A variable, and a number for each of its values.
type Column = (usize, Vec<i64>);

enum Rule {
    Sum {
        columns: Vec<Column>,
        least: i64,
        most: i64,
    },
    /// The places of the variables' values, each added or else subtracted, come to the total.
    Balance {
        terms: Vec<(usize, bool)>,
        total: i64,
    },
    /// The numbers stand for the values, and are less than 128.
    Different(Vec<Column>),
    /// No two of the variables have a value in the same place.
    DifferentPlaces(Vec<usize>),
    /// The `nodes`, in order, lead from the `leaves` to the bit.
    Evaluated {
        bit: Bit,
        leaves: Vec<(Term, Column)>,
        nodes: Vec<Term>,
        variables: Vec<usize>,
    },
}

pub struct DomainSearch {
    model: Model,
    /// The input that each value of each variable makes true, if any.
    inputs: Vec<Vec<Option<u32>>>,
    rules: Vec<Rule>,
    rules_of: Vec<Vec<usize>>,
    /// The place of the goal among the rules, and its constant.
    goal: Option<(usize, i64)>,
    /// How often each variable's rules have failed.
    weights: Vec<u64>,
    /// The domains of the nodes that are waiting, and the variable that each has just changed.
    stack: Vec<u64>,
    changed: Vec<Option<usize>>,
    domains: Vec<u64>,
    queue: std::collections::VecDeque<usize>,
    is_queued: Vec<bool>,
    values: Values,
    pub work: u64,
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

fn variables(model: &Model) -> Vec<Vec<Option<u32>>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for input in 0..model.input_count() {
        groups.entry(model.group(Bit::input(input)).ok_or(input)).or_default().push(Some(input));
    }
    let with_none = |(group, inputs): (Result<u32, u32>, Vec<_>)| {
        let may_be_none = !group.is_ok_and(|group| model.is_full(group));
        may_be_none.then_some(None).into_iter().chain(inputs).collect()
    };
    groups.into_iter().map(with_none).collect()
}

/// Reads a model's terms as functions of its variables.
struct Reader<'a> {
    model: &'a Model,
    sizes: Vec<usize>,
    /// The variables that each term depends on.
    supports: Vec<u128>,
    /// The model's values when every variable has its first value, its second, and so on.
    samples: Vec<Values>,
}

impl Reader<'_> {
    fn column(&self, term: Term) -> Option<Column> {
        let support = self.supports[term.index()];
        let variable = (support.trailing_zeros() % u128::BITS) as usize;
        let numbers = self.samples[..self.sizes[variable]].iter().map(|values| values.of(term));
        (support.count_ones() <= 1).then(|| (variable, numbers.collect()))
    }

    fn sum(&self, terms: &[(Term, i64)], least: Option<i64>, most: Option<i64>) -> Option<Rule> {
        let mut columns: BTreeMap<usize, Vec<i64>> = BTreeMap::new();
        for &(term, weight) in terms {
            let (variable, numbers) = self.column(term)?;
            let totals = columns.entry(variable).or_insert_with(|| vec![0; numbers.len()]);
            totals.iter_mut().zip(numbers).for_each(|(total, number)| *total += weight * number);
        }
        let (least, most) = (least.unwrap_or(i64::MIN), most.unwrap_or(i64::MAX));
        let steps_by = |numbers: &[i64], step| numbers.windows(2).all(|x| x[1] - x[0] == step);
        if least == most && columns.values().all(|x| steps_by(x, 1) || steps_by(x, -1)) {
            let terms = columns.iter().map(|(&variable, x)| (variable, steps_by(x, 1))).collect();
            let total = least - columns.values().map(|numbers| numbers[0]).sum::<i64>();
            return Some(Rule::Balance { terms, total });
        }
        Some(Rule::Sum { columns: columns.into_iter().collect(), least, most })
    }

    fn different(&self, terms: &[Term]) -> Option<Rule> {
        let mut columns: Vec<_> =
            terms.iter().map(|&term| self.column(term)).collect::<Option<_>>()?;
        let mut codes = BTreeMap::new();
        for number in columns.iter_mut().flat_map(|column| &mut column.1) {
            let next = codes.len() as i64;
            *number = *codes.entry(*number).or_insert(next);
        }
        if columns.iter().all(|column| column.1.iter().copied().eq(0..column.1.len() as i64)) {
            return Some(Rule::DifferentPlaces(columns.iter().map(|column| column.0).collect()));
        }
        (codes.len() <= u128::BITS as usize).then_some(Rule::Different(columns))
    }

    fn rule(&self, bit: Bit) -> Option<Rule> {
        bit.known().is_none().then_some(())?;
        let typed = match (self.model.node(bit).map(|node| &**node), bit.is_positive()) {
            (Some(Node::Equal(terms, total)), true) => self.sum(terms, Some(*total), Some(*total)),
            (Some(Node::AtLeast(terms, least)), true) => self.sum(terms, Some(*least), None),
            (Some(Node::AtLeast(terms, least)), false) => self.sum(terms, None, Some(least - 1)),
            (Some(Node::AllDifferent(terms)), true) => self.different(terms),
            _ => None,
        };
        typed.or_else(|| self.evaluated(bit))
    }

    fn evaluated(&self, bit: Bit) -> Option<Rule> {
        let support = self.supports[bit.term().index()];
        (support.count_ones() <= MOST_EVALUATED).then_some(())?;
        let (mut pending, mut leaves, mut nodes) =
            (std::collections::BTreeSet::from([bit.term()]), Vec::new(), Vec::new());
        while let Some(term) = pending.pop_last() {
            match self.column(term) {
                Some(column) => leaves.push((term, column)),
                None => {
                    pending.extend(self.model.operands(self.model.node(term)?));
                    nodes.insert(0, term);
                }
            }
        }
        let variables =
            Vec::from_iter(std::collections::BTreeSet::from_iter(leaves.iter().map(|x| x.1.0)));
        Some(Rule::Evaluated { bit, leaves, nodes, variables })
    }
}

impl DomainSearch {
    /// `None` unless the model is small, and is about numbers.
    pub fn new(model: &Model) -> Option<Self> {
        let is_small = model.node_count() <= MOST_NODES
            && model.input_count() as usize <= MOST_VARIABLES * MOST_VALUES;
        let is_arithmetic = |(_, node): (Term, &Node)| match node {
            Node::Equal(terms, _) => terms.len() > 2 && !model.are_truths(terms),
            _ => matches!(node, Node::Arithmetic(..) | Node::AllDifferent(_)),
        };
        let inputs = (is_small && model.nodes().any(is_arithmetic)).then(|| variables(model))?;
        let sizes = Vec::from_iter(inputs.iter().map(Vec::len));
        let largest = sizes
            .iter()
            .copied()
            .max()
            .filter(|&x| (3..=MOST_VALUES).contains(&x) && sizes.len() <= MOST_VARIABLES)?;

        let mut supports = vec![0u128; model.input_count() as usize + 1];
        for (variable, values) in inputs.iter().enumerate() {
            values.iter().flatten().for_each(|&input| supports[input as usize + 1] = 1 << variable);
        }
        for (_, node) in model.nodes() {
            supports.push(
                model.operands(node).iter().fold(0, |all, term| all | supports[term.index()]),
            );
        }
        // A number in binary digits may pass its range where a rule is broken, and nothing that
        // reads it could then be evaluated safely.
        let is_bounded = |(term, node): (Term, &Node)| matches!(node, Node::Sum(sum) if model.range_of(sum) != model.range(term));
        (!model.nodes().any(is_bounded)).then_some(())?;
        let sample = |value: usize| {
            model.evaluate(&Vec::from_iter(inputs.iter().filter_map(|x| x[value.min(x.len() - 1)])))
        };
        let reader = Reader { model, sizes, supports, samples: (0..largest).map(sample).collect() };

        let of_row = |row: &Row| match row {
            Row::Linear(_, row) => {
                let terms = Vec::from_iter(
                    row.terms().iter().map(|term| (Bit::from(term.0).term(), term.1)),
                );
                Some(reader.sum(&terms, row.lower, row.upper))
            }
            Row::Gate(_) => None,
        };
        let of_goal = |goal: &Linear| reader.sum(&goal.terms, None, None);
        let rules = model
            .rules
            .iter()
            .map(|&rule| reader.rule(rule))
            .chain(model.rows.iter().filter_map(of_row));
        let rules: Vec<_> = rules.chain(model.goal.iter().map(of_goal)).collect::<Option<_>>()?;
        let mut rules_of = vec![Vec::new(); inputs.len()];
        for (number, rule) in rules.iter().enumerate().filter(|x| x.1.variables().nth(1).is_some())
        {
            rule.variables().for_each(|variable| rules_of[variable].push(number));
        }
        Some(Self {
            model: model.clone(),
            goal: model.goal.as_ref().map(|goal| (rules.len() - 1, goal.constant)),
            weights: rules_of.iter().map(|rules| rules.len() as u64 + 1).collect(),
            stack: reader.sizes.iter().map(|&size| u64::MAX >> (MOST_VALUES - size)).collect(),
            changed: vec![None],
            domains: vec![0; inputs.len()],
            queue: Default::default(),
            is_queued: vec![false; rules.len()],
            values: sample(0),
            work: 0,
            inputs,
            rules,
            rules_of,
        })
    }

    /// From now on, the model's goal must reach `floor`.
    pub fn demand(&mut self, floor: i64) {
        if let Some((place, constant)) = self.goal
            && let Rule::Sum { least, .. } = &mut self.rules[place]
        {
            *least = floor.saturating_sub(constant).max(*least);
        }
    }

    /// The true inputs of the solution that was just found, in order.
    pub fn solution(&self) -> Vec<u32> {
        let taken = self
            .inputs
            .iter()
            .zip(&self.domains)
            .filter_map(|x| x.0[x.1.trailing_zeros() as usize]);
        let mut inputs = Vec::from_iter(taken);
        inputs.sort_unstable();
        inputs
    }

    /// Searches on until the work comes to `end`. After a solution it goes on to the next.
    pub fn search_until(&mut self, end: u64) -> Progress {
        while self.work < end {
            let Some(changed) = self.changed.pop() else { return Progress::Exhausted };
            let start = self.stack.len() - self.domains.len();
            self.domains.copy_from_slice(&self.stack[start..]);
            self.stack.truncate(start);
            self.work += 30 + 4 * self.domains.len() as u64;
            if !self.propagate(changed) {
                continue;
            }
            let open = (0..self.domains.len()).filter(|&at| !self.domains[at].is_power_of_two());
            let size = |at: usize| u64::from(self.domains[at].count_ones());
            let scarcest =
                open.min_by(|&a, &b| (size(a) * self.weights[b]).cmp(&(size(b) * self.weights[a])));
            let Some(variable) = scarcest else { return Progress::Solution };
            let domain = self.domains[variable];
            let first = 1 << domain.trailing_zeros();
            for part in [domain ^ first, first] {
                self.domains[variable] = part;
                self.stack.extend(&self.domains);
                self.changed.push(Some(variable));
            }
        }
        Progress::Paused
    }

    fn enqueue(&mut self, rule: usize) {
        if !std::mem::replace(&mut self.is_queued[rule], true) {
            self.queue.push_back(rule);
        }
    }

    fn wake(&mut self, variable: usize) {
        (0..self.rules_of[variable].len()).for_each(|at| self.enqueue(self.rules_of[variable][at]));
    }

    /// Says whether every variable still has a value.
    fn propagate(&mut self, changed: Option<usize>) -> bool {
        match changed {
            Some(variable) => self.wake(variable),
            None => (0..self.rules.len()).for_each(|rule| self.enqueue(rule)),
        }
        self.goal.into_iter().for_each(|goal| self.enqueue(goal.0));
        while let Some(number) = self.queue.pop_front() {
            self.is_queued[number] = false;
            let Some(mut shrunk) = self.narrow(number) else {
                self.rules[number].variables().for_each(|variable| self.weights[variable] += 1);
                self.queue.drain(..).for_each(|rule| self.is_queued[rule] = false);
                return false;
            };
            while shrunk != 0 {
                self.wake(shrunk.trailing_zeros() as usize);
                shrunk &= shrunk - 1;
            }
        }
        true
    }

    /// The variables that a rule takes values from, or `None` if it cannot hold.
    fn narrow(&mut self, number: usize) -> Option<u128> {
        let (domains, mut shrunk) = (&mut self.domains, 0);
        let mut keep =
            |domains: &mut [u64], variable: usize, is_kept: &mut dyn FnMut(usize) -> bool| {
                let kept = members(domains[variable])
                    .fold(0, |kept, value| kept | u64::from(is_kept(value)) << value);
                shrunk |=
                    u128::from(std::mem::replace(&mut domains[variable], kept) != kept) << variable;
                (kept != 0).then_some(())
            };
        match &self.rules[number] {
            Rule::Sum { columns, least, most } => {
                let ends = |domain: u64, numbers: &[i64]| {
                    members(domain).fold([i64::MAX, i64::MIN], |[a, b], at| {
                        [a.min(numbers[at]), b.max(numbers[at])]
                    })
                };
                let add = |[a, b]: [i64; 2], [c, d]: [i64; 2]| [a + c, b + d];
                let [lowest, highest] =
                    columns.iter().map(|x| ends(domains[x.0], &x.1)).fold([0, 0], add);
                self.work += 10 + 18 * columns.len() as u64;
                (lowest <= *most && highest >= *least).then_some(())?;
                let (room_above, room_below) =
                    (most.saturating_sub(lowest), highest.saturating_sub(*least));
                for (variable, numbers) in columns {
                    let [low, high] = ends(domains[*variable], numbers);
                    if high - low > room_above.min(room_below) {
                        keep(domains, *variable, &mut |at| {
                            numbers[at] - low <= room_above && high - numbers[at] <= room_below
                        })?;
                    }
                }
            }
            Rule::Balance { terms, total } => {
                self.work += 10 + 6 * terms.len() as u64;
                return balance(domains, terms, *total);
            }
            Rule::DifferentPlaces(variables) => {
                self.work += 10 + 3 * variables.len() as u64;
                return separate(domains, variables);
            }
            Rule::Different(columns) => {
                let mut taken = 0u128;
                for (variable, codes) in columns.iter().filter(|x| domains[x.0].is_power_of_two()) {
                    let code = 1 << codes[domains[*variable].trailing_zeros() as usize];
                    (taken & code == 0).then_some(())?;
                    taken |= code;
                }
                self.work += 10 + 12 * columns.len() as u64;
                for (variable, codes) in columns {
                    if !domains[*variable].is_power_of_two() {
                        keep(domains, *variable, &mut |at| taken >> codes[at] & 1 == 0)?;
                    }
                }
            }
            Rule::Evaluated { bit, leaves, nodes, variables } => {
                let mut open =
                    variables.iter().copied().filter(|&at| !domains[at].is_power_of_two());
                let (last, None) = (open.next().unwrap_or(variables[0]), open.next()) else {
                    return Some(0);
                };
                let fixed = Vec::from_iter(
                    leaves.iter().map(|leaf| domains[leaf.1.0].trailing_zeros() as usize),
                );
                keep(domains, last, &mut |at| {
                    for ((term, (variable, numbers)), &value) in leaves.iter().zip(&fixed) {
                        self.values.set(*term, numbers[if *variable == last { at } else { value }]);
                    }
                    nodes.iter().for_each(|&node| self.model.evaluate_node(node, &mut self.values));
                    self.work += 3 * leaves.len() as u64 + 12 * nodes.len() as u64;
                    self.values.holds(*bit)
                })?;
            }
        }
        Some(shrunk)
    }
}

/// Keeps some of a variable's values. Gives the variable as a set if it lost any, and `None` if all.
fn restrict(domains: &mut [u64], variable: usize, kept: u64) -> Option<u128> {
    let before = domains[variable];
    domains[variable] &= kept;
    (before & kept != 0).then(|| u128::from(before & !kept != 0) << variable)
}

/// The set with `by` added to each member.
fn shifted(set: u64, by: i64) -> u64 {
    let distance = by.unsigned_abs().min(64) as u32;
    if by < 0 { set.unbounded_shr(distance) } else { set.unbounded_shl(distance) }
}

/// Narrows by the bounds or, once just two variables are open, value by value.
fn balance(domains: &mut [u64], terms: &[(usize, bool)], total: i64) -> Option<u128> {
    let ends = |domain: u64| [domain.trailing_zeros(), domain.ilog2()].map(i64::from);
    let (mut above, mut below, mut rest) = (total, -total, total);
    let (mut open, mut last_two) = (0, [(0, false); 2]);
    for &(variable, is_added) in terms {
        let [low, high] = ends(domains[variable]);
        let [least, most] = if is_added { [low, high] } else { [-high, -low] };
        (above, below) = (above - least, below + most);
        if low == high {
            rest -= least;
        } else {
            (open, last_two) = (open + 1, [last_two[1], (variable, is_added)]);
        }
    }
    (above >= 0 && below >= 0).then_some(())?;
    let mut shrunk = 0;
    if open == 2 {
        for [ours, theirs] in [last_two, [last_two[1], last_two[0]]] {
            let (partners, by) = (domains[theirs.0], if ours.1 { rest } else { -rest });
            let kept = match ours.1 == theirs.1 {
                true => shifted(partners.reverse_bits(), by - 63),
                false => shifted(partners, by),
            };
            shrunk |= restrict(domains, ours.0, kept)?;
        }
        return Some(shrunk);
    }
    for &(variable, is_added) in terms {
        let [low, high] = ends(domains[variable]);
        let [rise, fall] = if is_added { [above, below] } else { [below, above] };
        if high - low > rise.min(fall) {
            let kept = shifted(u64::MAX, (high - fall).max(0))
                & shifted(u64::MAX, (low + rise - 63).min(0));
            shrunk |= restrict(domains, variable, kept)?;
        }
    }
    Some(shrunk)
}

/// Removes the places that are taken. If every place is needed, one with a single taker goes to it.
fn separate(domains: &mut [u64], variables: &[usize]) -> Option<u128> {
    let (mut taken, mut once, mut twice, mut shrunk) = (0, 0, 0, 0);
    for domain in variables.iter().map(|&variable| domains[variable]) {
        if domain & (domain - 1) == 0 {
            (taken & domain == 0).then_some(())?;
            taken |= domain;
        }
        (once, twice) = (once | domain, twice | once & domain);
    }
    let spare = (once.count_ones() as usize).checked_sub(variables.len())?;
    let needed = if spare == 0 { once & !twice } else { 0 };
    for &variable in variables {
        let domain = domains[variable];
        if domain & (domain - 1) != 0 {
            let kept = if domain & needed == 0 { !taken } else { needed };
            shrunk |= restrict(domains, variable, kept)?;
        }
    }
    Some(shrunk)
}

impl Rule {
    fn variables(&self) -> Box<dyn Iterator<Item = usize> + '_> {
        match self {
            Self::Sum { columns, .. } | Self::Different(columns) => {
                Box::new(columns.iter().map(|x| x.0))
            }
            Self::Balance { terms, .. } => Box::new(terms.iter().map(|term| term.0)),
            Self::Evaluated { variables, .. } | Self::DifferentPlaces(variables) => {
                Box::new(variables.iter().copied())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::model::tests::{KINDS, sample, solutions};

    #[test]
    fn it_lists_the_solutions_that_reach_a_floor() {
        let mut searched = 0;
        for seed in 0..30 * KINDS {
            let model = sample(seed, 0);
            let Some(mut search) = DomainSearch::new(&model) else { continue };
            let (mut expected, mut found) = (solutions(&model), Vec::new());
            if seed % 2 == 0 {
                search.demand(1);
                expected.retain(|solution| solution.1 >= 1);
            }
            while search.search_until(u64::MAX) == Progress::Solution {
                found.push(search.solution());
            }
            found.sort();
            assert_eq!(found, Vec::from_iter(expected.into_iter().map(|x| x.0)), "seed {seed}");
            searched += 1;
        }
        assert!(searched > 50, "{searched}");
    }

    #[test]
    fn narrowing_by_words_keeps_every_solution_and_no_false_one() {
        use rand::{Rng, SeedableRng};
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..3000 {
            let (size, offset) = (random.random_range(1..5), [0, 59][round % 2]);
            let domains = [0; 3].map(|_| random.random_range(1..2u64 << size) << offset);
            let terms = [0, 1, 2].map(|variable| (variable, random.random()));
            let sum = |x: [usize; 3]| -> i64 {
                terms.iter().map(|term| x[term.0] as i64 * if term.1 { 1 } else { -1 }).sum()
            };
            let total = sum([offset; 3]) + random.random_range(-3..6);
            let (mut balanced, mut separated) = (domains, domains);
            let can_balance = balance(&mut balanced, &terms, total).is_some();
            let can_separate = separate(&mut separated, &[0, 1, 2]).is_some();
            let is_fixed = domains.iter().all(|domain| domain.is_power_of_two());
            let pairs = members(domains[0]).flat_map(|a| members(domains[1]).map(move |b| (a, b)));
            for x in pairs.flat_map(|(a, b)| members(domains[2]).map(move |c| [a, b, c])) {
                let are_different = x[0] != x[1] && x[1] != x[2] && x[0] != x[2];
                for (holds, is_possible, left) in [
                    (sum(x) == total, can_balance, balanced),
                    (are_different, can_separate, separated),
                ] {
                    let is_kept = is_possible && (0..3).all(|at| left[at] >> x[at] & 1 == 1);
                    assert!(is_kept == holds || (is_kept && !is_fixed), "round {round}");
                }
            }
        }
    }
}
