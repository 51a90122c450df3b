//! Certificates of counts, and outside solvers' proofs.

use serde_json::{Value, json};

use crate::support::{Folder, repository};

/// Too wide for a sweep, so its certificate is a list.
const WIDE: &str = "board = '1x4'\nnumbers = '1..4'\nrequire = ['all_different(number(cells))', 'sum(number(c) * 9001 ** (k % 2) * k for k, c in enumerate(cells)) < 99000']";

fn certificate(folder: &Folder, question: &str) -> Value {
    let answer =
        folder.run(&format!("{question} --count --proof p.json --json")).expect_status(0).json();
    assert_eq!(answer["evidence"]["count"], "certified", "{question}");
    let shown = folder.run("check p.json").expect_status(0).stdout;
    assert!(shown.contains(answer["count"].as_str().unwrap()), "{shown}");
    serde_json::from_str(&folder.read("p.json")).unwrap()
}

pub fn is_rejected(folder: &Folder, proof: &Value, forge: impl FnOnce(&mut Value)) -> bool {
    let mut forged = proof.clone();
    forge(&mut forged);
    folder.write("forged.json", forged.to_string());
    folder.run("check forged.json").status == Some(1)
}

#[test]
fn published_counts_are_certified() {
    let folder = Folder::new();
    // OEIS A000170, A018807, A103315, A070030 and A118067, of which the last has both directions.
    for (question, count, best) in [
        ("place queen 8 --pieces 8", "92", None),
        ("place queen 3 --pieces 3", "0", None),
        ("place king 6", "3600", Some("9")),
        ("place knight 4 --dominate", "9", Some("4")),
        ("tour knight 3x12 --closed", "176", None),
        ("tour knight 3x7", "52", None),
    ] {
        let claim = &certificate(&folder, question)["claim"];
        assert_eq!((&claim["count"], &claim["best"]), (&json!(count), &json!(best)), "{question}");
    }
}

/// The checker's count is a second method, and a difference fails the run.
#[test]
fn the_checker_agrees_with_the_counters() {
    let folder = Folder::new();
    folder.write("wide.toml", WIDE);
    folder.write("best.toml", format!("{WIDE}\nminimise = '(number(a1) + number(b1)) / 2'"));
    folder.write("path.toml", "board = 3\nunknowns = 'line subset of edges'\nrequire = 'loop(line)'\nmaximise = 'len(line)'");
    for question in [
        "solve wide.toml",
        "solve best.toml",
        "solve best.toml --reach 2",
        "solve path.toml",
        "solve path.toml --reach 6",
        "place queen 6 --fixed b1",
        "place rook 4 --symmetry half-turn",
        "place bishop 4 --any",
        "place queen 4 --attacks-at-most 1",
        "tour king 3x3 --from a1",
        "tour king 3x3 --from a1 --to c3",
        "tour king 3x3 --uncrossed",
        "tour wazir 4x4 --closed --wrap both",
        "tour king 2x4 --closed --use a1-b2",
    ] {
        certificate(&folder, question);
    }
}

#[test]
fn counts_up_to_symmetry_are_certified() {
    let folder = Folder::new();
    folder.write("wide.toml", "board = 3\nnumbers = '1..9'\nrequire = ['all_different(number(cells))', 'sum(number(x)) == 15 for x in lines(queen) if len(x) == 3']");
    // The first is from OEIS A002562. The checker's count is a second method for all.
    for (question, classes) in [
        ("place queen 8 --pieces 8", "12"),
        ("place king 4", "14"),
        ("tour knight 3x10 --closed", "6"),
        ("tour knight 3x7", "14"),
        ("solve wide.toml", "1"),
    ] {
        let proof = certificate(&folder, &format!("{question} --distinct"));
        assert_eq!(proof["claim"]["distinct"]["count"], classes, "{question}");
        assert!(is_rejected(&folder, &proof, |x| x["claim"]["distinct"]["count"] = json!("7")));
        assert!(is_rejected(&folder, &proof, |x| x["claim"]["distinct"]["orders"] = json!([[1]])));
    }
}

#[test]
fn no_forged_sweep_is_accepted() {
    let folder = Folder::new();
    for question in ["place king 4", "tour knight 3x10 --closed"] {
        let proof = certificate(&folder, question);
        let forgeries: [fn(&mut Value); 6] = [
            |x| x["claim"]["count"] = json!("15"),
            |x| x["claim"]["best"] = json!("3"),
            |x| x["claim"]["order"][0] = x["claim"]["order"][1].clone(),
            |x| drop(x["claim"]["order"].as_array_mut().unwrap().pop()),
            |x| x["claim"]["order"] = Value::Null,
            |x| x["question"]["board"] = json!("3x11"),
        ];
        for (place, forge) in forgeries.into_iter().enumerate() {
            assert!(is_rejected(&folder, &proof, forge), "{question}: {place}");
        }
    }
}

#[test]
fn no_forged_list_is_accepted() {
    let folder = Folder::new();
    folder.write("best.toml", format!("{WIDE}\nminimise = 'number(c1) + number(d1)'"));
    let proof = certificate(&folder, "solve best.toml");
    assert!(proof["claim"]["solutions"].as_array().unwrap().len() > 1);
    let relisted = |change: fn(&mut Vec<Value>)| {
        move |forged: &mut Value| {
            let list = forged["claim"]["solutions"].as_array_mut().unwrap();
            change(list);
            forged["claim"]["count"] = json!(list.len().to_string());
        }
    };
    assert!(is_rejected(&folder, &proof, relisted(|list| drop(list.pop()))));
    assert!(is_rejected(&folder, &proof, relisted(|list| list.insert(0, list[0].clone()))));
    assert!(is_rejected(&folder, &proof, relisted(|list| list.insert(0, json!([])))));
    assert!(is_rejected(&folder, &proof, |x| x["claim"]["count"] = json!("99")));
    assert!(is_rejected(&folder, &proof, |x| x["claim"]["best"] = json!("7/2")));
    assert!(is_rejected(&folder, &proof, |x| x["steps"] = json!([])));
}

#[test]
fn a_list_is_certified_whole_and_what_is_not_certified_says_so() {
    let folder = Folder::new();
    let listed = folder.run("place queen 6 --pieces 6 --all --proof all.json").expect_status(0);
    assert_eq!(listed.stdout.lines().count(), 4);
    assert!(folder.run("check all.json").stdout.contains("solutions is 4"));
    for question in [
        "place queen 5 --wrap both --distinct --up-to shifts",
        "tour king 2x4 --symmetry half-turn",
    ] {
        let answer = folder.run(&format!("{question} --count --proof p.json --json")).json();
        assert_eq!(answer["evidence"]["count"], "search", "{question}");
    }
    folder
        .run("tour knight 5 --count --proof p.json --shard 1/2")
        .expect_error(2, "cannot be split");
}

#[test]
fn stored_certificates_check() {
    let checked =
        Folder::new().run(&format!("check '{}'", repository("tests/frozen/format-3").display()));
    assert_eq!(checked.expect_status(0).stdout, "Accepted 7 of 7.\n");
}

#[test]
fn stored_exports_of_unknowns_decode() {
    for format in ["cnf", "opb", "wcnf", "lp"] {
        let export = repository(&format!("tests/frozen/export-3/product.{format}"));
        let command = format!("decode '{0}' '{0}.txt' --json", export.display());
        let answer = Folder::new().run(&command).expect_status(0).json();
        assert_eq!(answer["values"], serde_json::json!({"x": [2, 3]}), "{format}");
    }
}

/// An adder's own thresholds are nodes too, and a plan can ask for those in binary.
#[test]
fn no_plan_makes_the_checker_spell_out_adders_for_ever() {
    let folder = Folder::new();
    let rule = "count(X) >= 2 or (X(a1) and X(c2))";
    folder.write("p.toml", format!("board = '2x3'\nsymbols = 'X .'\nrequire = '{rule}'"));
    let mut proof = folder.run("solve p.toml --count --proof -").json();
    let forms = (7..40).map(|node| (node.to_string(), "binary".into()));
    proof["plan"] = serde_json::json!({"forms": serde_json::Map::from_iter(forms)});
    folder.write("p.json", proof.to_string());
    folder.run("check p.json").expect_status(1);
}

/// One queen to a rank of 2x2 is refuted by unit propagation alone, whatever the clauses are.
fn refutation(cnf: &str) -> Vec<Vec<i64>> {
    let is_clause = |line: &&str| !line.starts_with(['c', 'p']);
    let literals =
        |line: &str| line.split(' ').map(|x| x.parse().unwrap()).filter(|&x| x != 0).collect();
    let mut clauses: Vec<(i64, Vec<i64>)> =
        (1..).zip(cnf.lines().filter(is_clause).map(literals)).collect();
    let (given, mut lines) = (clauses.len() as i64, Vec::new());
    for (id, clause) in
        (given + 10..).step_by(3).zip([vec![-1], vec![-2], vec![-3], vec![-4], vec![]])
    {
        let (mut known, mut hints): (Vec<i64>, _) =
            (clause.iter().map(|x| -x).collect(), Vec::new());
        loop {
            let open =
                |x: &[i64]| Vec::from_iter(x.iter().copied().filter(|x| !known.contains(&-x)));
            let is_unit = |x: &&(i64, Vec<i64>)| {
                open(&x.1).len() < 2 && !x.1.iter().any(|x| known.contains(x))
            };
            let (hint, unit) = clauses.iter().find(is_unit).map(|x| (x.0, open(&x.1))).unwrap();
            hints.push(hint);
            let Some(&unit) = unit.first() else { break };
            known.push(unit);
        }
        lines.push([&[id], &clause[..], &[0], &hints, &[0]].concat());
        clauses.push((id, clause));
    }
    lines
}

#[test]
fn an_outside_proof_settles_the_question_that_was_exported() {
    let folder = Folder::new();
    folder.run("place queen 2 --pieces 2 --dimacs q.cnf").expect_status(0);
    let (cnf, lines) = (folder.read("q.cnf"), refutation(&folder.read("q.cnf")));
    let text = |lines: &[Vec<i64>]| -> String {
        let line =
            |x: &Vec<i64>| Vec::from_iter(x.iter().map(i64::to_string)).join(" ") + "\r\n7 d 0\n";
        lines.iter().map(line).collect()
    };
    let number = |x: &i64| {
        let code = 2 * x.abs() + i64::from(*x < 0);
        if code < 128 { vec![code as u8] } else { vec![code as u8 | 128, (code >> 7) as u8] }
    };
    let binary =
        lines.iter().flat_map(|x| b"d\0a".iter().copied().chain(x.iter().flat_map(number)));
    for proof in [text(&lines).into_bytes(), binary.collect()] {
        folder.write("q.lrat", proof);
        let shown = folder.run("check q.cnf --lrat q.lrat").expect_status(0).stdout;
        assert!(shown.contains("there is no solution"), "{shown}");
    }

    folder.run("place queen 2 --reach 2 --dimacs r.cnf").expect_status(0);
    folder.write("r.lrat", text(&refutation(&folder.read("r.cnf"))));
    assert!(folder.run("check r.cnf --lrat r.lrat").stdout.contains("no solution reaches 2"));

    folder.write("other.cnf", cnf.replace("2x2", "4x4"));
    folder.run("check other.cnf --lrat q.lrat").expect_error(1, "not the one");
    folder.write("q.lrat", text(&lines[..1]));
    folder.run("check q.cnf --lrat q.lrat").expect_error(1, "empty clause");
    let cited = lines[0][lines[0].len() - 2];
    folder.write("q.lrat", format!("1 d {cited} 0\n{}", text(&lines)));
    folder.run("check q.cnf --lrat q.lrat").expect_error(1, &format!("there is no clause {cited}"));
    folder.write("q.lrat", "1 2 0\n");
    folder.run("check q.cnf --lrat q.lrat").expect_error(2, "not LRAT");
}

#[test]
fn the_ways_of_a_choice_are_certified() {
    let folder = Folder::new();
    let answer = folder.run("ponder 2014-12 --proof p.json --json").expect_status(0).json();
    assert_eq!([&answer["ways"], &answer["evidence"]["count"]], ["29", "certified"]);
    assert!(folder.run("check p.json").expect_status(0).stdout.contains("exactly 29 solutions"));
    let proof = folder.run("ponder 2014-12 --proof -").json();
    let mut short = proof.clone();
    short["claim"]["solutions"].as_array_mut().unwrap().pop();
    (short["claim"]["count"], short["question"]["expressions"]["stages"]["ways"]) =
        ("28".into(), 28.into());
    let mut other_ways = proof;
    other_ways["question"] = short["question"].clone();
    for forged in [short, other_ways] {
        folder.write("p.json", forged.to_string());
        folder.run("check p.json").expect_status(1);
    }
}

/// Its list is refuted with each sum by halves. There are 8 magic squares of 3x3.
#[test]
fn a_list_of_number_squares_is_certified() {
    let folder = Folder::new();
    let rules = "['all_different(number(cells))', 'sum(number(x)) == 15 for x in lines(queen) if len(x) == 3']";
    folder.write("magic.toml", format!("board = 3\nnumbers = '1..9'\nrequire = {rules}"));
    let proof = certificate(&folder, "solve magic.toml --distinct");
    assert_eq!(proof["claim"]["count"], "8");
    assert!(proof["plan"]["forms"].as_object().unwrap().values().any(|form| form == "halves"));
    assert!(is_rejected(&folder, &proof, |forged| {
        forged["claim"]["solutions"].as_array_mut().unwrap().pop();
        forged["claim"]["count"] = "7".into();
        forged["claim"].as_object_mut().unwrap().remove("distinct");
    }));
}
