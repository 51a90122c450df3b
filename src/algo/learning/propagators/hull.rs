//! An integer that equals one of several is at least the least of those that are still possible.
//! That bounds an element from both sides, and a maximum from above.

use super::{Cost, Inference, Literal, Propagator, State, View, Watched};

/// "For some option whose literal holds, `target` is at least its view."
pub struct Hull {
    pub target: View,
    pub options: Vec<(Literal, View)>,
}

impl Propagator for Hull {
    fn cost(&self) -> Cost {
        Cost::Cheap
    }

    fn watched(&self) -> Watched {
        self.options.iter().map(|&(literal, view)| ((!literal, None), (view, None))).unzip()
    }

    fn propagate(&mut self, state: &mut State) -> Inference {
        state.work += 4 * self.options.len() as u64;
        let possible = self.options.iter().filter(|option| !state.is_false(option.0));
        let least = possible.map(|option| state.least(option.1)).min();
        let Some(least) = least.filter(|&least| least > state.least(self.target)) else {
            return Ok(());
        };
        let cause = |&(literal, view): &(Literal, View)| match state.least(view) < least {
            true => (!literal).into(),
            false => state.cause(view),
        };
        let causes = Vec::from_iter(self.options.iter().map(cause));
        let causes = state.store(causes);
        state.raise(self.target, least, causes)
    }
}
