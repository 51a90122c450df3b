//! Solutions up to a wider group than the board's turns and reflections, or up to the automorphisms
//! of a graph, from their whole list.
//!
//! A map belongs to the group only if it takes every listed solution to a listed one. So the group
//! acts on the solutions, whatever the rules say, and its orbits are found by applying generators.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::Answer;
use super::visit_all;
use crate::algo::graph::components;
use crate::algo::symmetry::search::{self, Automorphisms, colour};
use crate::kernel::board::{Board, Cell, Transform};
use crate::kernel::error::{Result, bail, ensure};
use crate::kernel::question::Question;
use crate::run::{Run, UpTo};
use crate::solve::Request;
use crate::solve::details::SymmetryGroup;

/// The most cells of a board whose shifts are gone through.
const MAX_SHIFTED_CELLS: usize = 1024;
/// The most automorphisms that are tried one by one, where the rules keep only some.
const MAX_TRIED: usize = 1 << 16;

/// In order: the two cells of each move of a tour, or each cell of a placement with what it holds.
/// What it holds is numbered after the cells, so one permutation of all the numbers acts on either.
type Shape = Vec<[u32; 2]>;
type Map = Vec<u32>;

pub struct Classes<'a> {
    question: &'a Question,
    board: &'a Board,
    /// The armies' names, and then `None` if an empty cell holds a symbol too.
    labels: Vec<Option<String>>,
    /// The place of each solution in the list, which is not made if the group has one member.
    places: FxHashMap<Shape, u32>,
    /// Whether the solution at each place is the first of its class.
    is_first: Vec<bool>,
    pub group: SymmetryGroup,
}

/// Whether the drivers' own turns and reflections are not the group that is asked for.
pub fn are_needed(question: &Question, run: &Run) -> bool {
    !run.options().up_to.is_empty() || (run.options().distinct && question.is_on_graph())
}

/// Refuses a wider group where it means nothing, or cannot be had.
pub fn require_sensible(question: &Question, run: &Run) -> Result<()> {
    let options = run.options();
    let Some(board) = question.board().filter(|_| are_needed(question, run)) else {
        ensure!(
            options.up_to.is_empty(),
            Input,
            Field("up_to"),
            "this question has no shifts or swaps"
        );
        return Ok(());
    };
    run.require_undivided("a count up to shifts, swaps or automorphisms")?;
    let (is_plain, has_swaps) = match question {
        Question::Tour(tour) => (tour.symmetry.is_none() && !tour.conditions.directed, false),
        _ => {
            let puzzle = question.puzzle()?;
            let is_alone = puzzle.placement_count() == 1 && puzzle.expressions.unknowns.is_empty();
            (
                is_alone && puzzle.symmetry.is_none(),
                puzzle.armies.len() > 1 || puzzle.blank.is_some(),
            )
        }
    };
    let has_shifts = board.wrap().is_some() && board.area() <= MAX_SHIFTED_CELLS;
    let fault = match () {
        _ if !options.distinct => "the setting `up_to` widens the setting `distinct`: add that".into(),
        _ if !is_plain || options.draws.is_some() || options.by_ends => {
            "shifts, swaps and automorphisms do not go with a required symmetry, directions, ends, draws, named unknowns or several placements".into()
        }
        _ if options.up_to.contains(&UpTo::Shifts) && !has_shifts => {
            format!("shifts need a wrapped board of at most {MAX_SHIFTED_CELLS} cells")
        }
        _ if options.up_to.contains(&UpTo::Swaps) && !has_swaps => {
            "swaps need two armies, symbols or numbers".into()
        }
        _ => return Ok(()),
    };
    bail!(Input, Field("up_to"), "{fault}")
}

fn image(shape: &Shape, map: &Map) -> Shape {
    let pair = |pair: &[u32; 2]| pair.map(|end| map[end as usize]);
    let mut image = Vec::from_iter(shape.iter().map(pair).map(|[a, b]| [a.min(b), a.max(b)]));
    image.sort_unstable();
    image
}

impl<'a> Classes<'a> {
    pub fn new(question: &'a Question, run: &Run) -> Result<Self> {
        let Some(board) = question.board() else { bail!(Input, "this question has no board") };
        let mut labels = vec![None];
        if let Question::Puzzle(puzzle) = question {
            let names = puzzle.armies.iter().map(|army| Some(army.name.clone()));
            labels = names.chain(puzzle.blank.as_ref().map(|_| None)).collect();
        }
        let (places, is_first, group) =
            (FxHashMap::default(), Vec::new(), SymmetryGroup::of_turns(1));
        let mut classes = Self { question, board, labels, places, is_first, group };
        let has_swaps = run.options().up_to.contains(&UpTo::Swaps);
        let automorphisms = classes.automorphisms()?;
        if !has_swaps && automorphisms.as_ref().is_some_and(|found| found.generators.is_empty()) {
            return Ok(classes);
        }
        visit_all(question, Request::default(), run, &mut |answer| {
            let (shape, place) = (classes.shape(&answer), classes.places.len() as u32);
            if place.is_power_of_two() {
                run.require_memory(u64::from(place) * (8 * shape.len() as u64 + 100))?;
            }
            classes.places.entry(shape).or_insert(place);
            Ok(ControlFlow::Continue(()))
        })?;

        let mut links = Vec::new();
        let (name, moves) = match automorphisms {
            Some(all) => ("the graph's automorphisms", classes.acting(all, &mut links, run)?),
            None => ("turns and reflections", classes.turns_and_shifts(&mut links, run)?.into()),
        };
        let swaps = if has_swaps { classes.swaps(&mut links, run)? } else { 1u8.into() };
        let mut seen = FxHashSet::default();
        let class_of = components(classes.places.len(), links);
        classes.is_first = class_of.into_iter().map(|class| seen.insert(class)).collect();
        let added = UpTo::ALL.into_iter().filter(|kind| run.options().up_to.contains(kind));
        let added = Vec::from_iter(added.map(UpTo::name)).join(" and ");
        let name = if added.is_empty() { name.into() } else { format!("{name}, with {added}") };
        classes.group = SymmetryGroup { name, order: swaps * moves };
        Ok(classes)
    }

    /// `None` if each solution is a class of its own.
    pub fn count(&self) -> Option<BigUint> {
        let firsts = self.is_first.iter().filter(|&&is_first| is_first).count();
        (!self.places.is_empty()).then(|| firsts.into())
    }

    pub fn leads(&self, answer: &Answer) -> bool {
        self.places.get(&self.shape(answer)).is_none_or(|&place| self.is_first[place as usize])
    }

    /// On a graph: those that keep the vertices and the edges which the question names.
    fn automorphisms(&self) -> Result<Option<Automorphisms>> {
        let Some(named) = self.board.graph() else { return Ok(None) };
        let (mut marks, mut labels) = (vec![Vec::new(); self.board.area()], FxHashMap::default());
        let number = |cell: Cell| self.board.index(cell) as u32;
        if let Question::Tour(tour) = self.question {
            tour.named_cells().for_each(|cell| marks[number(cell) as usize].push(0));
            for (label, moves) in [(1, &tour.conditions.used), (2, &tour.conditions.avoided)] {
                let ends = moves.iter().map(|&(a, b)| [number(a), number(b)]);
                labels.extend(ends.map(|[a, b]| ([a.min(b), a.max(b)], label)));
            }
        } else {
            for (place, army) in self.question.puzzle()?.armies.iter().enumerate() {
                army.fixed.iter().for_each(|&cell| marks[number(cell) as usize].push(2 * place));
                army.within.listed().for_each(|x| marks[number(x) as usize].push(2 * place + 1));
            }
        }
        let edges = named.graph().edges().map(|(u, v)| [u.min(v), u.max(v)]);
        let edges = Vec::from_iter(edges.map(|ends| (ends, labels.get(&ends).map_or(0, |&x| x))));
        search::automorphisms(&Vec::from_iter(marks.iter().map(colour)), &edges, u64::MAX).map(Some)
    }

    /// Gives the number of the automorphisms that act. Rules may tell some vertices apart.
    fn acting(&self, all: Automorphisms, links: &mut Vec<[u32; 2]>, run: &Run) -> Result<BigUint> {
        let (order, labels) =
            (all.order.unwrap_or_default(), self.identity().split_off(self.board.area()));
        let mut count_acting = |maps: &[Map]| {
            let acts =
                |map: &Map| self.acts(&[&map[..], &labels].concat(), links, run).map(usize::from);
            maps.iter().map(acts).sum::<Result<usize>>()
        };
        if count_acting(&all.generators)? == all.generators.len() {
            return Ok(order);
        }
        ensure!(
            order <= MAX_TRIED.into(),
            Input,
            Field("distinct"),
            "the rules keep only some of the graph's {order} automorphisms, and no more than {MAX_TRIED} are tried one by one"
        );
        Ok((1 + count_acting(&search::members(&all.generators, MAX_TRIED))?).into())
    }

    fn shape(&self, answer: &Answer) -> Shape {
        let number = |cell: &Cell| self.board.index(*cell) as u32;
        let cells = Vec::from_iter(answer.cells.iter().flatten().map(number));
        let label = |name: Option<&String>| {
            let place = self.labels.iter().position(|label| label.as_ref() == name);
            place.map(|place| (self.board.area() + place) as u32)
        };
        let mut shape: Shape = match (self.question, &answer.placement.pieces) {
            (Question::Tour(tour), _) => {
                let moves = (cells.len() - usize::from(!tour.closed)).max(1);
                (0..moves).map(|at| [cells[at], cells[(at + 1) % cells.len()]]).collect()
            }
            (_, Some(pieces)) => {
                let armies = FxHashMap::from_iter(pieces.iter().map(|x| (x.cell, &x.army)));
                let held = |cell| Some([number(&cell), label(armies.get(&cell).copied())?]);
                self.board.cells().filter_map(held).collect()
            }
            _ => cells.iter().map(|&cell| [cell, self.board.area() as u32]).collect(),
        };
        shape.iter_mut().for_each(|pair| pair.sort_unstable());
        shape.sort_unstable();
        shape
    }

    fn identity(&self) -> Map {
        (0..(self.board.area() + self.labels.len()) as u32).collect()
    }

    /// Links each solution to its image, if they all have one.
    fn acts(&self, map: &Map, links: &mut Vec<[u32; 2]>, run: &Run) -> Result<bool> {
        run.check()?;
        let link = |(shape, &place)| Some([place, *self.places.get(&image(shape, map))?]);
        let all: Option<Vec<_>> = self.places.iter().map(link).collect();
        Ok(all.map(|all| links.extend(all)).is_some())
    }

    /// A transform of `frame` and then a shift, if that takes the board's cells to its cells.
    fn motion(&self, frame: &Board, transform: Transform, shift: [u32; 3]) -> Option<Map> {
        let (board, mut map) = (self.board, self.identity());
        for cell in board.cells() {
            let axes = frame.image(transform, cell).axes();
            let moved =
                board.cell_at([0, 1, 2].map(|at| (axes[at] + shift[at]) % board.sides()[at]));
            map[board.index(cell)] = board.contains(moved).then(|| board.index(moved) as u32)?;
        }
        Some(map)
    }

    /// Gives the number of those that act.
    fn turns_and_shifts(&self, links: &mut Vec<[u32; 2]>, run: &Run) -> Result<usize> {
        let (board, has_shifts) = (self.board, run.options().up_to.contains(&UpTo::Shifts));
        let [layers, rows, cols] =
            [0, 1, 2].map(|at| if has_shifts && board.wraps()[at] { board.sides()[at] } else { 1 });
        let frame =
            board.wrap().filter(|_| has_shifts).map_or(board.clone(), |x| board.whole().wrapped(x));
        let (mut members, mut generators) = (FxHashSet::from_iter([self.identity()]), Vec::new());
        for transform in board.transforms().filter(|&x| frame.is_fixed_by(x)) {
            for at in 0..layers * rows * cols {
                let map =
                    self.motion(&frame, transform, [at / cols / rows, at / cols % rows, at % cols]);
                let Some(map) = map.filter(|map| !members.contains(map)) else { continue };
                if !self.acts(&map, links, run)? {
                    continue;
                }
                generators.push(map);
                let mut pending = Vec::from_iter(members.iter().cloned());
                while let Some(member) = pending.pop() {
                    let product = |by: &Map| Map::from_iter(member.iter().map(|&x| by[x as usize]));
                    pending.extend(
                        generators.iter().map(product).filter(|x| members.insert(x.clone())),
                    );
                }
            }
        }
        Ok(members.len())
    }

    /// Tries each exchange of two labels, and the reversal of their order. Gives the order of the
    /// group that those which act generate.
    fn swaps(&self, links: &mut Vec<[u32; 2]>, run: &Run) -> Result<BigUint> {
        let (first, count) = (self.board.area(), self.labels.len());
        let (mut leaders, mut order) = (Vec::from_iter(0..count), BigUint::from(1u8));
        for later in 0..count {
            for earlier in 0..later {
                let mut map = self.identity();
                map.swap(first + earlier, first + later);
                if leaders[earlier] == earlier && self.acts(&map, links, run)? {
                    leaders[later] = earlier;
                    break;
                }
            }
            order *= leaders[..=later].iter().filter(|&&x| x == leaders[later]).count();
        }
        let mut reversal = self.identity();
        reversal[first..].reverse();
        let is_new = !leaders.iter().eq(leaders.iter().rev());
        Ok(if is_new && self.acts(&reversal, links, run)? { order * 2u8 } else { order })
    }
}
