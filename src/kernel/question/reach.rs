//! An optimum as a question of yes or no: can this value, or a better one, be had?

use super::place::{Amount, Fraction, Objective};
use super::{Length, Question, TourQuestion};
use crate::kernel::error::{Result, bail};

impl Question {
    /// Asks only whether an optimum is `value` or better. The solutions are then all that are so
    /// good. The value of a longest path is its number of cells.
    ///
    /// ```
    /// use boardsat::{Options, PlaceQuestion, Question, Verdict};
    /// let most: Question = PlaceQuestion::new("king".parse()?, "4".parse()?).into();
    /// let answer = boardsat::solve(&most.reaching("5".parse()?)?, &Options::default())?;
    /// assert_eq!(answer.verdict, Verdict::No);
    /// # Ok::<(), boardsat::Error>(())
    /// ```
    pub fn reaching(mut self, value: Fraction) -> Result<Self> {
        match &mut self {
            Self::Place(place) if matches!(place.pieces, Amount::Most | Amount::Fewest) => {
                place.reach = Some(value);
            }
            Self::Puzzle(puzzle) if puzzle.goal.is_some() => puzzle.reach = Some(value),
            Self::Tour(tour) if tour.longest || tour.conditions.goal.is_some() => {
                tour.require_value(value)?;
            }
            _ => bail!(
                Input,
                Field("reach"),
                "the setting `reach` is for an optimum, and this question has none: drop it, or ask for the most, the fewest or the longest"
            ),
        }
        Ok(self)
    }
}

impl TourQuestion {
    /// Turns the length or the goal into a condition.
    fn require_value(&mut self, value: Fraction) -> Result<()> {
        let conditions = &mut self.conditions;
        if let Some((sense, goal)) = conditions.goal.take().zip(conditions.expressions.goal.take())
        {
            let comparison = if sense == Objective::Most { ">=" } else { "<=" };
            let end = if goal.text.contains('#') { "\n" } else { "" };
            let rule = format!("({}{end}) {comparison} {value}", goal.text);
            conditions.expressions.require.push(rule.into());
            return Ok(());
        }
        let Some(cells) = value.whole().and_then(|cells| cells.try_into().ok()) else {
            bail!(
                Input,
                Field("reach"),
                "{value} is no number of cells: give the setting `reach` a whole number"
            )
        };
        if conditions.length.is_none() {
            (self.longest, conditions.length) = (false, Some(Length::AtLeast(cells)));
        }
        Ok(())
    }
}
