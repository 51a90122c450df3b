//! The library's builder, against plain loops.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use boardsat::{Answer, Builder, Expr, Verdict};

use crate::one_thread;

fn solve(model: &Builder) -> Answer {
    boardsat::solve(&model.question().unwrap(), &one_thread()).unwrap()
}

fn count(model: &Builder) -> u64 {
    let answer = boardsat::count(&model.question().unwrap(), &one_thread());
    answer.unwrap().count.unwrap().try_into().unwrap()
}

/// Holds a constraint on three numbers of -1..=2 against its meaning. It is tied to a fourth
/// variable, so that it is tested both where it must hold and where it must not.
#[track_caller]
fn agree(build: impl Fn(&mut Builder, &[Expr; 3]) -> Expr, meaning: impl Fn([i64; 3]) -> bool) {
    let mut model = Builder::new();
    let (x, holds) = ([(); 3].map(|()| model.integer(-1..=2)), model.truth());
    let constraint = build(&mut model, &x);
    model.require(holds.eq(constraint));

    let mut found = BTreeSet::new();
    let visit = |answer: Answer| {
        let values = x.each_ref().map(|x| x.value(&answer).unwrap());
        assert_eq!(holds.value(&answer), Some(meaning(values).into()), "{values:?}");
        assert!(found.insert(values));
        ControlFlow::Continue(())
    };
    boardsat::enumerate(&model.question().unwrap(), &one_thread(), visit).unwrap();
    assert_eq!(found.len(), 64);
}

#[test]
fn arithmetic_and_logic_agree_with_plain_loops() {
    let floor = |a: i64, b: i64| (a as f64 / b as f64).floor() as i64;
    agree(|_, [a, b, c]| (a * -2 - (b - c) + -1).le(-c), |[a, b, c]| a * -2 - (b - c) - 1 <= -c);
    agree(|_, [a, b, c]| (a * b * c).gt(a.abs()), |[a, b, c]| a * b * c > a.abs());
    agree(|_, [a, b, c]| a.div_floor(b).ne(c), |[a, b, c]| b != 0 && floor(a, b) != c);
    agree(|_, [a, b, c]| a.mod_floor(b).eq(c), |[a, b, c]| b != 0 && a - b * floor(a, b) == c);
    agree(
        |_, [a, b, c]| Expr::from(-1).pow(a + 1).ge(b.pow(2) - c),
        |[a, b, c]| (-1i64).pow((a + 1) as u32) >= b * b - c,
    );
    agree(|_, [a, b, c]| Expr::max([a, &Expr::min([b, c])]).lt(1), |[a, b, c]| a.max(b.min(c)) < 1);
    agree(
        |_, [a, b, c]| (a.lt(b) ^ b.lt(c) ^ true).implies(!c.eq(0) & a.ge(1) | false),
        |[a, b, c]| (a < b) != (b < c) || (c != 0 && a >= 1),
    );
    agree(
        |_, [a, b, c]| (a.gt(0).if_else(b, -1) + b.eq(c)).eq(c),
        |[a, b, c]| (if a > 0 { b } else { -1 }) + i64::from(b == c) == c,
    );
    agree(
        |_, [a, b, c]| a.gt(0).if_else(b.eq(1), c.is_in(&[-1, 2])),
        |[a, b, c]| if a > 0 { b == 1 } else { c == -1 || c == 2 },
    );
    agree(|_, [a, ..]| a.is_in(&[]) | Expr::max([a, &Expr::max([a])]).ne(a), |_| false);
}

#[test]
fn global_constraints_agree_with_plain_loops() {
    agree(|_, x| Expr::all_different(x), |[a, b, c]| a != b && b != c && a != c);
    agree(
        |_, [a, b, c]| Expr::element([b, &1.into()], a).eq(c),
        |[a, b, c]| (a == 0 && b == c) || (a == 1 && c == 1),
    );
    agree(
        |_, [a, b, c]| Expr::element([b.eq(1), c.eq(1)], a),
        |[a, b, c]| (a == 0 && b == 1) || (a == 1 && c == 1),
    );
    for length in [2, 20] {
        let rows = Vec::from_iter((0..length).map(|i| [i % 4 - 1, i % 3, i % 5 - 1]));
        agree(|_, x| Expr::table(x, &rows), |values| rows.contains(&values));
    }
    agree(|_, x| Expr::circuit(x), |values| values == [1, 2, 0] || values == [2, 0, 1]);
    agree(
        |_, x| {
            Expr::connected(x.iter().map(|x| x.gt(0)), [(0, 1, true.into()), (2, 1, x[1].eq(2))])
        },
        |[a, b, c]| c <= 0 || b == 2 || (a <= 0 && b <= 0),
    );
    // Zeros and ones, with an odd number of ones.
    let parity = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]];
    agree(
        |model, x| model.automaton(x, 0, &parity, &[1]),
        |x| x.iter().all(|x| (0..2).contains(x)) && x.iter().sum::<i64>() % 2 == 1,
    );
}

#[test]
fn decomposed_constraints_agree_with_plain_loops() {
    agree(|_, [a, b, c]| Expr::inverse([a, b], [c, &0.into()]), |values| values == [1, 0, 1]);
    agree(
        |_, [a, b, c]| Expr::no_overlap(&[[a.clone(), 2.into()], [b.clone(), c.clone()]]),
        |[a, b, c]| a + 2 <= b || b + c <= a,
    );
    agree(
        |_, [a, b, c]| {
            let tasks = [[a.clone(), 2.into(), 2.into()], [b.clone(), a + 1, c.clone()]];
            Expr::cumulative(&tasks, 3)
        },
        |[a, b, c]| {
            let share = |start, length, time| i64::from((start..start + length).contains(&time));
            c >= 0 && (-1..6).all(|time| 2 * share(a, 2, time) + c * share(b, a + 1, time) <= 3)
        },
    );
    // Either 5 and 7 make the cycle and 9 is left out, or all three do.
    agree(
        |_, [a, b, c]| {
            let arcs = [(5, 7, true.into()), (7, 5, a.gt(0)), (9, 9, b.gt(0))];
            Expr::circuit_of_arcs(arcs.into_iter().chain([(7, 9, c.gt(0)), (9, 5, c.gt(0))]))
        },
        |[a, b, c]| (a > 0) == (b > 0) && (a > 0) != (c > 0),
    );
}

#[test]
fn a_board_has_attacks_and_symmetries() {
    let mut model = Builder::new();
    let cells = model.board("5".parse().unwrap(), true).unwrap();
    let queens = model.pieces("queen", None, Some(5)).unwrap();
    let (is_safe, corner) = (model.cell_variables(None).unwrap(), cells[0]);
    for (&cell, is_safe) in cells.iter().zip(&is_safe) {
        model.require(is_safe.eq(model.attackers(cell, Some(&queens)).eq(0)));
        model.require(model.holds(&queens, cell).implies(is_safe));
    }
    let mut options = one_thread();
    options.distinct = true;
    let counted = boardsat::count(&model.question().unwrap(), &options).unwrap();
    assert_eq!((counted.count, counted.distinct), (Some(10u32.into()), Some(2u32.into())));

    model.require(model.occupied(corner));
    let answer = solve(&model);
    assert_eq!(Expr::sum(&is_safe).value(&answer), Some(5));
    assert_eq!(model.attacks(corner, cells[24]).value(&answer), Some(1));
    assert_eq!(model.cell_lists("ranks").unwrap()[0], cells[..5]);
    assert!(model.numbers(1..=2).is_err() && model.pieces("queen", None, None).is_err());
}

#[test]
fn a_circuit_has_no_smaller_cycle() {
    for (places, cycles) in [(1, 1), (2, 1), (5, 24)] {
        let mut model = Builder::new();
        let next = model.integers(places, 0..=places as i64 - 1);
        model.require(Expr::circuit(&next));
        assert_eq!(count(&model), cycles);
    }
}

#[test]
fn an_optimum_is_checked_and_stored_as_any_other() {
    let mut model = Builder::new();
    let (x, y) = (model.one_of(&[7, -3, 4]), model.integer(-1000..=1000));
    model.require((&x * &x).eq(&y + 20));
    model.minimise(&y - &x);
    let best = solve(&model);
    assert_eq!((x.value(&best), y.value(&best), best.optimal), (Some(-3), Some(-11), Some(true)));
    let stored: Answer = serde_json::from_str(&serde_json::to_string(&best).unwrap()).unwrap();
    assert!(boardsat::check(&stored).is_ok());

    model.require(y.gt(29));
    let none = solve(&model);
    assert_eq!((none.verdict, x.value(&none)), (Verdict::No, None));
}

#[test]
fn long_deep_and_shared_expressions_stay_within_the_limits() {
    let mut model = Builder::new();
    let x = model.integer(0..=3);
    let long = (0..20_000).fold(x.clone(), |sum, _| sum + 1);
    let doubled = (0..20).fold(x.clone(), |sum, _| &sum + &sum);
    let deep = (0..20).fold(x.clone(), |inner, _| (inner + 1).abs());
    model.require(long.eq(20_002) & doubled.eq(2 << 20) & deep.eq(22));
    // Each running total is shared with the next.
    let mut total = x.clone();
    for _ in 0..200 {
        total = total + &x;
        model.require(total.ge(0));
    }
    assert_eq!(x.value(&solve(&model)), Some(2));

    model.require((0..100_000).fold(x, |inner, _| inner.abs()).eq(2));
    assert!(model.question().unwrap_err().to_string().contains("levels deep"));
}

#[test]
fn mistakes_are_reported() {
    type Mistake = fn(&mut Builder, &Expr) -> Expr;
    let mistakes: [(Mistake, &str); 7] = [
        (|_, x| x + 1, "a truth is needed"),
        (|_, x| (x & 1).eq(1), "a truth is needed"),
        (|_, x| x.eq(Builder::new().integer(0..=3)), "another model"),
        (|model, _| model.one_of(&[]).eq(0), "domain is empty"),
        (|_, x| Expr::table([x], &[[1, 2]]), "one number for each item"),
        (|_, x| Expr::connected([x.eq(1)], [(0, 1, true)]), "no vertex"),
        (|model, x| model.automaton([x], 0, &[[0, 1, 0], [0, 1, 1]], &[0]), "one transition"),
    ];
    for (mistake, expected) in mistakes {
        let mut model = Builder::new();
        let x = model.integer(0..=3);
        let rule = mistake(&mut model, &x);
        model.require(rule);
        assert!(model.question().unwrap_err().to_string().contains(expected), "{expected}");
    }
    assert!(Builder::new().question().is_err());
}
