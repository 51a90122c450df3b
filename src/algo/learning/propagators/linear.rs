//! A linear inequality over integers, by its bounds: no term may use more than the slack that the
//! least values of all leave.

use super::{Cost, Inference, Literal, Propagator, State, View, Watched};
use crate::algo::learning::state::Reason;

/// "If the condition holds, the weighted views add up to `most` or less."
pub struct AtMost {
    /// The weights are positive.
    pub terms: Vec<(View, i64)>,
    pub most: i64,
    pub condition: Literal,
}

impl Propagator for AtMost {
    fn cost(&self) -> Cost {
        Cost::Cheap
    }

    fn watched(&self) -> Watched {
        (vec![(self.condition, None)], self.terms.iter().map(|term| (term.0, None)).collect())
    }

    fn propagate(&mut self, state: &mut State) -> Inference {
        if state.is_false(self.condition) {
            return Ok(());
        }
        state.work += 5 * self.terms.len() as u64;
        let least =
            |&(view, weight): &(View, i64)| i128::from(weight) * i128::from(state.least(view));
        let slack = i128::from(self.most) - self.terms.iter().map(least).sum::<i128>();
        let views = || self.terms.iter().map(|term| term.0);
        if slack < 0 {
            let causes = state.store_bounds(views(), Literal::TRUE);
            return state.imply(!self.condition, Reason::Causes(causes));
        }
        let (Ok(slack), true) = (u64::try_from(slack), state.is_true(self.condition)) else {
            return Ok(());
        };
        let mut causes = None;
        for (place, &(view, weight)) in self.terms.iter().enumerate() {
            let (least, weight) = (state.least(view), weight as u64);
            if state.most(view).abs_diff(least).saturating_mul(weight) > slack {
                let causes =
                    *causes.get_or_insert_with(|| state.store_bounds(views(), self.condition));
                state.work += 20;
                state.raise(-view, -least - (slack / weight) as i64, causes.without(place))?;
            }
        }
        Ok(())
    }
}
