//! The same puzzle in other words reaches the same engine, and its proofs still check.

use boardsat::{Answer, Basis, Verdict};

use crate::{count, one_thread, question};

/// By the flat form alone, with a proof, which is checked again after being stored.
fn proved(text: &str) -> Answer {
    let mut options = one_thread();
    (options.proof, options.without) = (true, vec!["learning".into()]);
    let answer =
        boardsat::solve(&question(text), &options).unwrap_or_else(|x| panic!("{x}\n{text}"));
    let stored = serde_json::to_string(answer.proof.as_ref().expect(text)).unwrap();
    boardsat::check_proof(&serde_json::from_str(&stored).unwrap()).unwrap();
    assert_eq!(answer.evidence.bound.or(answer.evidence.none), Some(Basis::Certified), "{text}");
    answer
}

/// The constraints of an export, without its comments.
fn formula(text: &str) -> String {
    let file = boardsat::export_as(&question(text), boardsat::ExportFormat::Opb, &one_thread());
    file.unwrap().lines().filter(|line| !line.starts_with('*')).collect()
}

#[test]
fn attack_rules_give_one_formula_however_they_are_worded() {
    let one = "board = 5\ngoal = 'most'\narmy = [{ piece = 'queen' }]\n";
    let two = "board = 4\ngoal = 'most'\narmy = [{ name = 'white', piece = 'queen' }, { name = 'black', piece = 'queen' }]\n";
    for (top, rule, wordings) in [
        (
            one,
            "each = 'queen', attacks = 'queen', at-most = 1",
            &[
                "count(queen, attacks(c)) <= 1 for c in queens",
                "queen(c) implies sum(queen(d) for d in attacks(c)) < 2 for c in cells",
            ][..],
        ),
        (
            one,
            "each = 'queen', attacked-by = 'queen', exactly = 2",
            &["len(attackers(c)) == 2 for c in pieces"],
        ),
        (
            one,
            "each = 'empty', attacked-by = 'queen', at-least = 1",
            &["occupied(c) or attacked(c) for c in cells"],
        ),
        (
            two,
            "each = 'black', attacked-by = 'white', exactly = 0",
            &[
                "not attacked(c, white) for c in black",
                "len(attackers(c, white)) == 0 for c in black",
            ],
        ),
        (
            two,
            "each = 'white', attacks = 'black', exactly = 0",
            &["not attacks(a, b) for a in white for b in black"],
        ),
    ] {
        let expected = formula(&format!("{top}rule = [{{ {rule} }}]"));
        for wording in wordings {
            assert_eq!(formula(&format!("{top}require = '{wording}'")), expected, "{wording}");
        }
    }
}

#[test]
fn a_rule_for_only_some_cells_is_not_taken_for_all() {
    let top = "board = 3\narmy = [{ piece = 'rook' }]\n";
    let plain = "not rook(d) for c in rooks if c != a1 for d in moves(rook, c) if d != a1";
    let fewer = count(&format!("{top}require = 'len(attackers(c)) <= 1 for c in rooks'"));
    let more = count(&format!("{top}require = 'len(attackers(c)) <= 1 for c in rooks if c != a1'"));
    assert!(fewer < more);
    assert_eq!(count(&format!("{top}require = '{plain}'")), 2 * 27);
}

#[test]
fn cliques_lines_and_counts_are_derived_in_the_proof() {
    let kings = "board = 7\nsymbols = 'X .'\nrequire = 'not X(d) for c in X for d in around(c)'\nmaximise = 'count(X)'";
    assert_eq!(proved(kings).placement.value.as_deref(), Some("16"));

    let peace = "board = 4\nsymbols = 'B W .'\nmaximise = 'count(B)'\nrequire = ['count(B) == count(W)', 'not W(d) for c in B for d in moves(queen, c)']";
    let answer = proved(peace);
    assert_eq!(answer.placement.value.as_deref(), Some("2"));
    assert!(serde_json::to_value(&answer.proof).unwrap()["plan"]["gates"].is_array());

    let queens = "board = 3\nsymbols = 'X .'\nrequire = ['count(X, l) == 1 for l in ranks + files', 'count(X, l) <= 1 for l in diagonals + antidiagonals']";
    assert_eq!(proved(queens).verdict, Verdict::No);
}

#[test]
fn a_proof_records_its_encodings() {
    let answer = proved("unknowns = ['a in 2..500', 'b in 2..500']\nrequire = 'a * b == 1009'");
    let forms = serde_json::to_value(&answer.proof).unwrap()["plan"]["forms"].to_string();
    assert!(forms.contains("binary"), "{forms}");
}

#[test]
fn walls_end_a_riders_lines() {
    let top = "board = 4\narmy = [{ piece = 'stone', count = 3, fixed = 'b2 c3 d1' }, { piece = 'queen' }]\n";
    let rule = "rule = [{ each = 'queen', attacks = 'queen', exactly = 0 }]";
    let by_rays = "require = 'not queen(d) or any(stone(ray(c, s)[:k])) for c in queens for s in [up, right, (1, 1), (1, -1)] for k, d in enumerate(ray(c, s))'";
    assert_eq!(count(&format!("{top}{rule}")), count(&format!("{top}{by_rays}")));
    proved(&format!("goal = 'most'\n{top}{rule}"));
}

/// The learner adds rules that follow from these. Each count is held against the flat form's.
#[test]
fn implied_rules_lose_no_solution() {
    for text in [
        "board = '1x4'\nnumbers = '1..7'\nrequire = ['all_different(number(cells))', 'sum(number(cells)) == 15', 'sum(number(cells[:3])) == 9']",
        "board = '3x4'\nsymbols = 'X .'\nrequire = ['connected(X)', 'connected(empty)']",
        "board = 4\nsymbols = 'X .'\nrequire = ['connected(X)', 'count(X) == 4', 'X(a1)']",
        "board = '2x4'\nsymbols = 'A B C'\ndefine = 'has(p, s) = any(all(holds(w, p)) for w in placements(shape(s)))'\nrequire = [\"has('A', 'XX')\", \"has('B', 'XX X.')\", \"has('C', 'XX X.')\"]",
    ] {
        let mut flat = one_thread();
        flat.without = vec!["count-learning".into()];
        let expected = boardsat::count(&question(text), &flat).unwrap().count.unwrap();
        assert!(expected > 1u8.into(), "{text}");
        assert_eq!(expected, count(text).into(), "{text}");
    }
}

/// OEIS A002860, A006052 times the 8 symmetries, and A331968.
#[test]
fn pairs_distinct_values_and_components_are_understood() {
    let latin =
        "board = 4\nnumbers = '1..4'\nrequire = ['number(a) != number(b) for a, b in edges(rook)'";
    assert_eq!(count(&format!("{latin}]")), 576);
    // The long diagonal of a Latin square has no digit in all its cells but one.
    let almost = "count(1, [cell(k, k) for k in 0..3]) >= 3', 'number(d4) != 1', 'number(a1) == 1";
    assert_eq!(proved(&format!("{latin}, '{almost}']")).verdict, Verdict::No);

    let magic = |rule: &str| {
        format!(
            "board = 3\nnumbers = '1..9'\nrequire = ['{rule}', 'sum(number(x)) == 15 for x in lines(queen) if len(x) == 3']"
        )
    };
    let [distinct, different] =
        ["distinct(number(cells)) == 9", "all_different(number(cells))"].map(magic);
    assert_eq!(formula(&distinct), formula(&different));
    assert_eq!(count(&distinct), 8);

    let snake = "board = 5\nsymbols = 'X .'\nmaximise = 'count(X)'\nrequire = ['components(X) == 1', 'count(X, neighbours(c)) <= 2 for c in X', 'any(count(X, neighbours(c)) <= 1 for c in X)']";
    assert_eq!(proved(snake).size, Some(17));
}
