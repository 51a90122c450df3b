//! A product of integers, by its bounds. Negating a factor negates the product, so each rule is
//! written for one case of signs, and tried on the views that give the others.

use num_integer::Integer;

use super::{Cost, Inference, Literal, Propagator, State, View, Watched};

pub struct Product {
    pub factors: [View; 2],
    pub product: View,
}

fn raise(state: &mut State, view: View, least: i128, because: &[View]) -> Inference {
    if least <= state.least(view).into() {
        return Ok(());
    }
    let causes = state.store_bounds(because.iter().copied(), Literal::TRUE);
    state.raise(view, least.min(i64::MAX.into()) as i64, causes)
}

/// The least that `a * b` can be.
fn limit_product(state: &mut State, [a, b, product]: [View; 3]) -> Inference {
    let ends = |view| [state.least(view), state.most(view)].map(i128::from);
    let ([a0, a1], [b0, b1]) = (ends(a), ends(b));
    if a0 >= 0 && b0 >= 0 {
        raise(state, product, a0 * b0, &[a, b])
    } else {
        raise(state, product, (a0 * b0).min(a0 * b1).min(a1 * b0).min(a1 * b1), &[a, -a, b, -b])
    }
}

/// The least that `a` can be, if `b` is not negative.
fn limit_factor(state: &mut State, [a, b, product]: [View; 3]) -> Inference {
    match (state.least(product), state.least(b), state.most(b)) {
        (least @ 1.., 0.., most @ 1..) => {
            raise(state, a, Integer::div_ceil(&least, &most).into(), &[product, b, -b])
        }
        (least @ ..=0, divisor @ 1.., _) => {
            raise(state, a, Integer::div_ceil(&least, &divisor).into(), &[product, b])
        }
        _ => Ok(()),
    }
}

impl Propagator for Product {
    fn cost(&self) -> Cost {
        Cost::Cheap
    }

    fn watched(&self) -> Watched {
        let views = self.factors.into_iter().chain([self.product]);
        (Vec::new(), views.flat_map(|view| [(view, None), (-view, None)]).collect())
    }

    fn propagate(&mut self, state: &mut State) -> Inference {
        let ([a, b], product) = (self.factors, self.product);
        state.work += 120;
        limit_product(state, [a, b, product])?;
        limit_product(state, [-a, b, -product])?;
        for [x, y] in [[a, b], [b, a]] {
            for views in [[x, y, product], [-x, y, -product], [x, -y, -product], [-x, -y, product]]
            {
                limit_factor(state, views)?;
            }
        }
        Ok(())
    }
}
