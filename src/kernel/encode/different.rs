//! All-different: in the direct form, at most one term for each value; otherwise pair by pair.

use std::collections::BTreeMap;

use super::{Form, Speller};
use crate::kernel::error::Result;
use crate::kernel::model::{Bit, Linear, Term};

impl Speller<'_> {
    /// With as many terms as values, the direct form also says that each value is used.
    pub(super) fn all_different(&mut self, terms: &[Term], form: Form) -> Result<Bit> {
        let mut conditions = Vec::new();
        if form != Form::Direct {
            self.make_room(terms.len() * terms.len())?;
            for (place, &term) in terms.iter().enumerate() {
                for &other in &terms[..place] {
                    let difference = Linear::new(0, [(term, 1), (other, -1)]);
                    conditions.push(!self.model.equal(&difference, 0));
                }
            }
            return Ok(self.model.all(conditions));
        }
        let mut holders: BTreeMap<i64, Vec<Bit>> = BTreeMap::new();
        for &term in terms {
            self.cases(term)?
                .iter()
                .for_each(|case| holders.entry(case.0).or_default().push(case.1));
        }
        let values = holders.len();
        for bits in holders.into_values().filter(|_| values >= terms.len()) {
            let count = Linear::of_bits(bits.iter().map(|&bit| (bit, 1)));
            conditions.push(self.model.at_most(&count, 1));
            conditions.extend((values == terms.len()).then(|| self.model.or(bits)));
        }
        conditions.push((values >= terms.len()).into());
        Ok(self.model.all(conditions))
    }
}
