//! The counting arguments that need no search, simplest first.
//!
//! Each proposes weights on the constraints, and the trail works out exactly what they force. So a
//! mistake here can lose a deduction, but cannot make a false one.

use super::blocks::DoubleCover;
use super::cuts::cut_lemma;
use super::shortage::plainer_proof;
use crate::algo::graph::reached_from;
use crate::algo::pseudo_boolean::{Contradiction, Trail};
use crate::kernel::constraint::Var;
use crate::kernel::error::Result;
use crate::kernel::lower::tour::TourModel;
use crate::kernel::proof::Step;
use crate::run::Run;

/// A proof by forced moves that is longer than this gives way to a single count, if there is one.
const SHORT_PROOF: usize = 4;
/// Rounds in which only the innermost blocks are used, since those make the shortest proofs.
const CAREFUL_ROUNDS: usize = 6;

/// Letterings, and other parts, that one count of parts may use.
const MOST_LETTERINGS: usize = 8;

type Deduced<T = ()> = std::result::Result<T, Contradiction>;

/// Fixes what counting can, where every vertex must be visited and no variable is shared.
/// Returns the proof if that leaves no tour.
pub fn deduce(model: &TourModel, trail: &mut Trail, run: &Run) -> Result<Option<Vec<Step>>> {
    let steps = deduce_locally(model, trail, run)?;
    steps.map(|steps| plainer_proof(model, trail, steps, run)).transpose()
}

/// The same, with a proof that uses few vertices rather than one that is easy to read.
pub fn deduce_locally(
    model: &TourModel,
    trail: &mut Trail,
    run: &Run,
) -> Result<Option<Vec<Step>>> {
    let Err(contradiction) = deduce_all(model, trail, run)? else { return Ok(None) };
    let steps = trail.close(contradiction);
    // Closing has unwound the trail, so what follows stands on the bare graph.
    if steps.as_ref().is_some_and(|steps| steps.len() > SHORT_PROOF)
        && let Err(contradiction) = single_count(model, trail, run)?
    {
        return Ok(trail.close(contradiction));
    }
    Ok(steps)
}

/// The same for any model, with vertices to spare or a symmetry, but by propagation and colours
/// alone.
pub fn deduce_lightly(model: &TourModel, trail: &mut Trail) -> Option<Vec<Step>> {
    let deduced = trail
        .propagate()
        .and_then(|()| count_skipped_colours(model, trail))
        .and_then(|()| trail.propagate());
    trail.close(deduced.err()?)
}

/// A path visits about as many vertices of one colour as of the other, so the limit on skipped
/// vertices gives a limit for each colour, which can be rounded.
fn count_skipped_colours(model: &TourModel, trail: &mut Trail) -> Deduced {
    let (Some(skip_constraint), Some(weights)) = (model.skip_constraint, colour_weights(model))
    else {
        return Ok(());
    };
    for sign in [1, -1] {
        let signed = weights.iter().map(|&(vertex, weight)| (vertex, sign * weight));
        let weights: Vec<_> =
            signed.chain([(skip_constraint, -2)]).chain(model.hub().map(|hub| (hub, -1))).collect();
        if model.hub().is_none() {
            let (step, constraint) = trail.rounded(&weights, 4, |_| false);
            trail.add_lemma(step, constraint);
        }
        trail.force(weights)?;
    }
    Ok(())
}

/// A shortage of moves, or letters A and B that could only form a circuit of their own.
fn single_count(model: &TourModel, trail: &mut Trail, run: &Run) -> Result<Deduced> {
    let cover = DoubleCover::new(model, trail);
    let (factor, shortage) = cover.fill(run)?;
    let Some(weights) = shortage.or_else(|| cover.letterings(&factor).into_iter().next()) else {
        return Ok(Ok(()));
    };
    Ok(trail.force(weights).and_then(|_| require_connected(model, trail)))
}

fn deduce_all(model: &TourModel, trail: &mut Trail, run: &Run) -> Result<Deduced> {
    if let Err(contradiction) = first_arguments(model, trail) {
        return Ok(Err(contradiction));
    }
    for round in 0.. {
        run.check()?;
        let (cover, is_careful) = (DoubleCover::new(model, trail), round < CAREFUL_ROUNDS);
        let (factor, shortage) = cover.fill(run)?;
        let proposals = shortage
            .map_or_else(|| cover.tight_blocks(&factor, is_careful), |weights| vec![weights]);
        let mut progress = apply(model, trail, proposals, is_careful);
        if matches!(progress, Ok(false)) && model.hub().is_some() {
            let proposals = count_parts(model, trail, run)?;
            progress = apply(model, trail, proposals, true);
        }
        match progress {
            Ok(true) => {}
            Ok(false) => break,
            Err(contradiction) => return Ok(Err(contradiction)),
        }
    }
    Ok(Ok(()))
}

/// For open tours, whose ends give a lettering some slack. Taking out the vertices B leaves each A
/// on its own, and perhaps other parts; but a path falls into at most one piece more than there are
/// Bs.
fn count_parts(model: &TourModel, trail: &mut Trail, run: &Run) -> Result<Vec<Vec<(u32, i64)>>> {
    let cover = DoubleCover::without_hub(model, trail);
    let mut letters = vec![0; model.graph.vertex_count() as usize];
    let mut weights = Vec::new();
    let mut proposals = Vec::new();
    for lettering in cover.letterings(&cover.fill(run)?.0).into_iter().take(MOST_LETTERINGS) {
        if lettering.iter().any(|&(vertex, _)| letters[vertex as usize] != 0) {
            continue;
        }
        lettering.iter().for_each(|&(vertex, weight)| letters[vertex as usize] = weight);
        weights.extend(lettering);
        let parts = components(model, trail, |vertex| letters[vertex as usize] == 0);
        let cuts = parts
            .into_iter()
            .take(MOST_LETTERINGS)
            .filter_map(|members| cut_lemma(model, members, |_| 0.0));
        let cuts: Vec<_> =
            cuts.map(|(step, constraint)| (trail.add_lemma(step, constraint), 1)).collect();
        proposals.push(
            weights.iter().copied().chain(cuts).chain(model.hub().map(|hub| (hub, -1))).collect(),
        );
    }
    Ok(proposals)
}

fn first_arguments(model: &TourModel, trail: &mut Trail) -> Deduced {
    if let Some(skip_constraint) = model.skip_constraint {
        trail.force(vec![(skip_constraint, -1)])?;
    }
    let lacks_moves = (0..model.graph.vertex_count()).find(|&vertex| model.links(vertex).len() < 2);
    if let Some(contradiction) = lacks_moves.and_then(|vertex| trail.refute(&vec![(vertex, 1)])) {
        return Err(contradiction);
    }
    require_connected(model, trail)?;
    for constraint in model.named_constraints.clone() {
        trail.force(vec![(constraint, 1)])?;
    }
    count_colours(model, trail)?;
    trail.propagate()?;
    require_connected(model, trail)
}

/// Applies the weights in turn, and says whether they fixed anything. If `eagerly`, a contradiction
/// is looked for after each of the first few.
fn apply(
    model: &TourModel,
    trail: &mut Trail,
    proposals: Vec<Vec<(u32, i64)>>,
    eagerly: bool,
) -> Deduced<bool> {
    let mut applied = 0;
    for weights in proposals {
        if trail.force(weights)? {
            applied += 1;
            if eagerly && applied <= 4 {
                require_connected(model, trail)?;
            }
        }
    }
    if applied > 0 {
        require_connected(model, trail)?;
        trail.propagate()?;
        require_connected(model, trail)?;
    }
    Ok(applied > 0)
}

/// The degree constraints of one colour less those of the other, if every move changes colour.
fn colour_weights(model: &TourModel) -> Option<Vec<(u32, i64)>> {
    let colours = model.graph.two_colouring()?;
    Some((0..).zip(colours).map(|(vertex, colour)| (vertex, if colour { -1 } else { 1 })).collect())
}

/// Colours alternate, so their numbers can differ only by what the ends make up.
fn count_colours(model: &TourModel, trail: &mut Trail) -> Deduced {
    let Some(weights) = colour_weights(model) else { return Ok(()) };
    let surplus: i64 = weights.iter().map(|weight| weight.1).sum();
    for sign in [1, -1] {
        if sign * surplus > 0 || (surplus == 0 && !model.named_constraints.is_empty()) {
            // With equal colours, a named end leaves only the other colour for the other end.
            let signed = weights.iter().map(|&(vertex, weight)| (vertex, sign * weight));
            trail.force(signed.chain(model.hub().map(|hub| (hub, -1))).collect())?;
        }
    }
    Ok(())
}

/// The sets of `kept` vertices that the moves not yet ruled out hold together, the smallest first.
fn components(model: &TourModel, trail: &Trail, kept: impl Fn(u32) -> bool) -> Vec<Vec<u32>> {
    let count = model.graph.vertex_count();
    let kept: Vec<bool> = (0..count).map(kept).collect();
    let is_kept = |vertex: u32| kept.get(vertex as usize) == Some(&true);
    let is_open = |link: &&(u32, Var)| is_kept(link.0) && trail.value(link.1) != Some(false);
    let neighbours = |vertex| model.links(vertex).iter().filter(is_open).map(|link| link.0);
    let mut components = reached_from(kept.len(), (0..count).filter(|&at| is_kept(at)), neighbours);
    components.sort_by_key(Vec::len);
    components
}

/// With two components, a closed tour cannot leave either, and an open one needs both ends in each.
fn require_connected(model: &TourModel, trail: &mut Trail) -> Deduced {
    let components = components(model, trail, |_| true);
    if components.len() < 2 {
        return Ok(());
    }
    let mut weights = Vec::new();
    for (step, constraint) in
        components.into_iter().take(2).filter_map(|members| cut_lemma(model, members, |_| 0.0))
    {
        let cut = (trail.add_lemma(step, constraint), 1);
        trail.refute_plainly(&vec![cut]).map_or(Ok(()), Err)?;
        weights.push(cut);
    }
    weights.extend(model.hub().map(|hub| (hub, -1)));
    trail.refute(&weights).map_or(Ok(()), Err)
}
