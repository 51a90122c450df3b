//! A puzzle in words, whole, so that a verdict on it cannot be taken for one on another.

use std::fmt;

use super::{Armies, Fraction, Limits, Occupants, Puzzle, Region, Rule};
use crate::kernel::board::Cell;

fn names(cells: impl Iterator<Item = Cell>) -> String {
    cells.map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ")
}

fn within(region: &Region) -> String {
    if region.is_whole() { String::new() } else { format!(" within [{}]", names(region.listed())) }
}

impl Puzzle {
    fn army_names(&self, armies: &Armies, or_empty: bool) -> String {
        let named = self.armies.iter().enumerate().filter(|(place, _)| armies.contains(place));
        let names = named.map(|(_, army)| army.name.replace(char::is_control, " "));
        names.chain(or_empty.then(|| "empty cell".into())).collect::<Vec<_>>().join(" or ")
    }

    fn rule_in_words(&self, rule: &Rule) -> String {
        let (region, times) = (within(rule.within()), rule.times());
        let of = |armies| self.army_names(armies, false);
        let on = |cells: &Occupants| self.army_names(&cells.armies, cells.empty);
        match rule {
            Rule::Attacked { each, by, .. } => {
                format!("each {}{region} is attacked by {times} {}", on(each), of(by))
            }
            Rule::Attacks { each, targets, .. } => {
                format!("each {}{region} attacks {times} {}", of(each), on(targets))
            }
            Rule::Holds { armies, .. } => format!("there are {times} {}{region}", of(armies)),
        }
    }
}

/// The board, each army and each rule. The title is left out, since nothing holds it to them.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Placement on {}", self.board.description())?;
        for (place, army) in self.armies.iter().enumerate() {
            let name = |place| self.army_names(&[place].into(), false);
            write!(
                f,
                "{} {}{}",
                if place == 0 { " of" } else { ";" },
                name(place),
                within(&army.within)
            )?;
            let terms = [
                (army.name != army.piece_name() && (army.piece.is_some() || army.symbol.is_none()))
                    .then(|| format!("a {}", army.piece_name())),
                (army.count != Limits::default()).then(|| army.count.to_string()),
                army.as_many_as.map(|other| format!("as many as {}", name(other))),
                (army.value != Fraction::ONE).then(|| format!("worth {}", army.value)),
                army.symbol
                    .as_ref()
                    .filter(|&symbol| *symbol != army.name)
                    .map(|symbol| format!("shown as {symbol}")),
                army.range.map(|range| format!("with a range of {range}")),
                army.directions
                    .first()
                    .map(|_| format!("attacking {:?}", army.directions).to_lowercase()),
                (army.placement > 0)
                    .then(|| format!("in placement {}", u32::from(army.placement) + 1)),
                army.fixed
                    .first()
                    .map(|_| format!("fixed on {}", names(army.fixed.iter().copied()))),
            ];
            terms.iter().flatten().try_for_each(|term| write!(f, ", {term}"))?;
        }
        let rules = self.rules.iter().map(|rule| self.rule_in_words(rule));
        let mut conditions = rules
            .chain(self.filled.then(|| "no cell is empty".into()))
            .chain(self.blank.as_ref().map(|blank| format!("an empty cell is {blank}")))
            .chain((!self.blocking).then(|| "no piece blocks a ride".into()))
            .chain(self.symmetry.map(|symmetry| format!("with {symmetry} symmetry")));
        conditions.try_for_each(|condition| write!(f, "; {condition}"))?;
        self.expressions.fmt(f)
    }
}
