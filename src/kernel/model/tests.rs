//! Small random models with every kind of node, and their solutions by brute force.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Bit, Graph, GraphId, Linear, Model, Property, Role, Row};
use crate::kernel::constraint::Constraint;

/// The kinds of truth and of integer that a sample may be built around.
pub const KINDS: u64 = 15;
/// Two variables of three values, three binary digits, and three truths.
const INPUTS: u32 = 12;

struct Sampler {
    model: Model,
    random: Xoshiro256PlusPlus,
    bits: Vec<Bit>,
    numbers: Vec<Linear>,
}

impl Sampler {
    fn bit(&mut self) -> Bit {
        self.bits.choose(&mut self.random).unwrap().signed(self.random.random())
    }

    fn number(&mut self) -> Linear {
        let mut sum = Linear::from(self.random.random_range(-2..3));
        for _ in 0..self.random.random_range(1..3) {
            let factor = *[1, 1, 1, -1, 2, -3].choose(&mut self.random).unwrap();
            sum = sum.with(factor, self.numbers.choose(&mut self.random).unwrap());
        }
        sum
    }

    fn value_of(&mut self, sum: &Linear) -> i64 {
        let [least, most] = self.model.range_of(sum);
        self.random.random_range(least.max(-9).min(most)..=most.min(12).max(least))
    }

    fn graph(&mut self, is_weighted: bool) -> GraphId {
        let count = self.random.random_range(3..7);
        let vertices =
            (0..count).map(|_| if is_weighted { Bit::TRUE } else { self.bit() }).collect();
        let mut arrows = Vec::new();
        for _ in 0..2 * count {
            let ends = (self.random.random_range(0..count), self.random.random_range(0..count));
            let is_sure = !is_weighted && self.random.random_bool(0.6);
            arrows.push((ends, if is_sure { Bit::TRUE } else { self.bit() }));
        }
        if is_weighted {
            arrows.extend(arrows.clone().into_iter().map(|((from, to), bit)| ((to, from), bit)));
        }
        arrows.sort_unstable();
        let weights =
            (0..count).filter(|_| is_weighted).map(|_| self.random.random_range(0..3)).collect();
        let labels = (0..count).map(|vertex| [vertex as i32; 4]).collect();
        self.model.add_graph(Graph { labels, vertices, arrows, weights })
    }

    /// A truth of this kind, or a comparison of an integer of this kind.
    fn truth(&mut self, kind: u64) -> Bit {
        let (a, b, c, bit) = (self.number(), self.number(), self.number(), self.bit());
        let terms = Vec::from_iter([&a, &b, &c].map(|sum| self.model.term(sum)));
        let divisor = match self.random.random() {
            true => self.random.random_range(2..6).into(),
            false => self.model.max(&[b.clone(), 1.into()]),
        };
        let integer = match kind {
            0 => {
                let bits = [bit, self.bit(), self.bit()];
                return self.model.or(bits);
            }
            1 => return self.model.all_different(terms),
            2 => {
                let rows = Vec::from_iter(
                    (0..60).map(|_| [&a, &b, &c].map(|x| self.value_of(x)).to_vec()),
                );
                return self.model.table(terms, rows).unwrap_or(bit);
            }
            3 => {
                let next = |&state: &i64, _, value: i64| {
                    Some((2 * state + value).rem_euclid(4)).filter(|&x| x < 3)
                };
                return self.model.automaton(terms, 0, next, |&state| state > 0).unwrap_or(bit);
            }
            4..=6 => {
                let least = self.random.random_range(1..4);
                let others =
                    [Property::Components(least), Property::Cycle, Property::DirectedCycle];
                let property = if kind == 6 {
                    *others.choose(&mut self.random).unwrap()
                } else {
                    Property::Components(2)
                };
                let graph = self.graph(false);
                return self.model.has(property, graph);
            }
            7 => a.with(
                1,
                &Linear::of_bits(Vec::from_iter((1..5).map(|weight| (self.bit(), weight / 2 + 1)))),
            ),
            8 => self.model.select(vec![(bit, a), (!bit, b)]),
            9 => self.model.max(&[a, b, c]),
            10 => self.model.product(&a, &b).unwrap_or(a),
            11 => self.model.quotient(&a, &divisor),
            12 => self.model.remainder(&a, &divisor),
            13 => {
                let graph = self.graph(true);
                self.model.component_weight(graph, 0).with(
                    -1,
                    &self.model.component_weight(graph, 2).times(bit.is_positive().into()),
                )
            }
            _ => a,
        };
        if self.model.range_of(&integer).iter().all(|end| end.abs() < 400) {
            self.numbers.push(integer.clone());
        }
        let sum = if self.random.random() { integer } else { integer.with(-1, &self.number()) };
        let value = self.value_of(&sum);
        if self.random.random() {
            self.model.at_least(&sum, value)
        } else {
            self.model.equal(&sum, value)
        }
    }
}

/// A model whose last rule is of the kind that the seed gives. `scale` stretches its variables, so
/// that they are too wide for a literal to each value. At 0, no variable is in binary digits.
pub fn sample(seed: u64, scale: i64) -> Model {
    let (model, random) = (Model::new(INPUTS), Xoshiro256PlusPlus::seed_from_u64(seed));
    let bits = Vec::from_iter((0..INPUTS).map(Bit::input));
    let mut sampler = Sampler { model, random, bits: bits.clone(), numbers: Vec::new() };
    for (group, values) in bits.chunks(3).zip([[-1, 0, 2], [1, 2, 3]]) {
        sampler.model.exclude(group, true);
        let one = Constraint::exactly(1, group.iter().map(|bit| bit.literal()));
        sampler.model.rows.push(Row::Linear(Role::Rule, one));
        sampler.numbers.push(sampler.model.cases(values.into_iter().zip(group.iter().copied())));
    }
    let digits = Linear::of_bits(bits[6..9].iter().copied().zip([1, 2 * scale, 4 * scale]));
    let (number, is_within) = match scale {
        0 => (digits, Bit::TRUE),
        _ => sampler.model.bounded(&digits, 6 * scale),
    };
    sampler.numbers.extend([number, Linear::of_bits([(bits[9], 1)])]);

    let mut rules = vec![is_within];
    for kind in
        [sampler.random.random_range(0..KINDS), sampler.random.random_range(0..KINDS), seed % KINDS]
    {
        let (truth, other) = (sampler.truth(kind), sampler.bit());
        match sampler.random.random_range(0..5) {
            0 => rules.push(truth),
            1 => rules.push(!truth),
            2 => rules.push(sampler.model.or([truth, other])),
            3 => rules.push(sampler.model.equal(&Linear::of_bits([(truth, 1), (other, -1)]), 0)),
            _ => {}
        }
        sampler.bits.push(truth);
    }
    sampler.model.goal = Some(sampler.number());
    sampler.model.rules = sampler.model.conjuncts(rules);
    sampler.model
}

/// The true inputs of each solution, in order, with its goal.
pub fn solutions(model: &Model) -> Vec<(Vec<u32>, i64)> {
    let has_one_value = |set: &u32| (set & 7).count_ones() == 1 && (set >> 3 & 7).count_ones() == 1;
    let solution = |set: u32| {
        let inputs = Vec::from_iter((0..INPUTS).filter(|input| set >> input & 1 == 1));
        let (values, goal) = (model.evaluate(&inputs), model.goal.as_ref()?);
        model.is_met_by(&values).then(|| (inputs, goal.constant + values.total(&goal.terms)))
    };
    let mut all = Vec::from_iter((0..1 << INPUTS).filter(has_one_value).filter_map(solution));
    all.sort();
    all
}
