//! A `[[rule]]` as the expression that it is short for.
//!
//! The constraints of such rules rest on pieces that move alike in opposite directions, in one
//! placement. For any other puzzle the rules are written out.

use crate::kernel::expression::Source;
use crate::kernel::question::place::{Armies, Occupants, PLACEMENTS, Puzzle, Rule};

pub fn expressions(puzzle: &Puzzle) -> Vec<Source> {
    let placements = &PLACEMENTS[..puzzle.placement_count().into()];
    let each =
        |rule| placements.iter().map(move |placement| expression(puzzle, rule, placement).into());
    puzzle.rules.iter().flat_map(each).collect()
}

fn expression(puzzle: &Puzzle, rule: &Rule, placement: &str) -> String {
    let named = |armies: &Armies, or_empty: bool| {
        let names = armies.iter().map(|&army| format!("'{}'", puzzle.armies[army].kind()));
        format!(
            "[{}]",
            names.chain(or_empty.then(|| "empty".into())).collect::<Vec<_>>().join(", ")
        )
    };
    let of = |occupants: &Occupants| named(&occupants.armies, occupants.empty);
    let listed: Vec<_> = rule.within().listed().map(|cell| cell.to_string()).collect();
    let cells =
        if rule.within().is_whole() { "cells".into() } else { format!("[{}]", listed.join(", ")) };
    let (cells, times) = (format!("{placement}({cells})"), rule.times());
    let within = |count: String| match times.at_most {
        Some(most) => format!("{} <= {count} <= {most}", times.at_least),
        None => format!("{count} >= {}", times.at_least),
    };
    match rule {
        Rule::Attacked { each, by, .. } => {
            let count = format!("len(attackers(c, {}))", named(by, false));
            format!("{} for c in {cells} if holds(c, {})", within(count), of(each))
        }
        Rule::Attacks { each, targets, .. } => {
            let count = format!("count({}, attacks(c))", of(targets));
            format!("{} for c in {cells} if holds(c, {})", within(count), named(each, false))
        }
        Rule::Holds { armies, .. } => within(format!("count({}, {cells})", named(armies, false))),
    }
}
