//! What the files hold, and what `decode` makes of replies, without any outside program.

use std::collections::BTreeSet;

use boardsat::{CycleEncoding, Encoding, Options, PlaceQuestion, Question};
use serde_json::{Value, json};

use super::questions::{folder, questions};
use crate::support::{self, Folder, Output, finish, run};

fn clauses(export: &str) -> Vec<&str> {
    export.lines().filter(|line| !line.starts_with(['c', 'p'])).collect()
}

fn exported(arguments: &str) -> String {
    run(arguments).expect_status(0).stdout
}

#[test]
fn only_lemmas_come_from_solving_and_none_is_a_contradiction() {
    let mut with_lemmas = 0;
    for question in [
        "knight 9 --closed",
        "giraffe 8",
        "giraffe 11",
        "zebra 13",
        "knight 8 --closed --symmetry quarter-turn",
    ] {
        let plain = exported(&format!("tour {question} --dimacs -"));
        let helped = exported(&format!("tour {question} --dimacs - --lemmas"));
        let (plain, helped) = (clauses(&plain), clauses(&helped));
        assert!(helped.starts_with(&plain) && !helped.contains(&"0"), "{question}");
        with_lemmas += usize::from(helped.len() > plain.len());
        let unit = |clause: &&str| clause.strip_suffix(" 0")?.parse::<i32>().ok();
        let units: BTreeSet<i32> = helped.iter().filter_map(unit).collect();
        assert!(units.iter().all(|unit| !units.contains(&-unit)), "{question}");
    }
    assert!(with_lemmas >= 3);

    // No solver runs, so even a question that is out of reach is written at once.
    for flag in ["--opb", "--wcnf", "--lp"] {
        exported(&format!("place queen 25 --dominate {flag} - --timeout 60"));
    }
    // The clauses of a question are those of its constraints, whatever the answer: these two differ
    // in their answers, and by one unit in their clauses.
    let [yes, no] =
        ["a1", "b1"].map(|end| exported(&format!("tour knight 5 --from {end} --dimacs -")));
    let differing = clauses(&yes).into_iter().zip(clauses(&no)).filter(|pair| pair.0 != pair.1);
    assert_eq!((differing.count(), clauses(&yes).len()), (1, clauses(&no).len()));
}

#[test]
fn the_models_are_the_solutions_under_every_encoding_with_or_without_lemmas() {
    let (folder, mut counted) = (folder(), 0);
    for (round, line) in questions(1, 90).iter().enumerate() {
        let answer = folder.run(&format!("{line} --count --json")).expect_status(0).json();
        let count: u64 = answer["count"].as_str().unwrap().parse().unwrap();
        if count > 300 || (line.starts_with("tour") && answer["size"] == 1) {
            continue;
        }
        let question: Question = serde_json::from_value(answer["question"].clone()).unwrap();
        let mut options = Options::default();
        options.encoding = Encoding::ALL[round % 5];
        (options.cycle, options.lemmas) = (CycleEncoding::ALL[round / 2 % 2], round % 3 == 0);
        let cnf = boardsat::export(&question, &options).unwrap();
        assert_eq!(cnf.count(&options), Ok(count.into()), "{line}, round {round}");
        counted += usize::from(count > 0);
    }
    assert!(counted > 35, "{counted}");
}

#[test]
fn a_full_board_of_queens_is_the_textbook_formula() {
    let export = exported("place queen 8 --pieces 8 --omit a1,b2,c5 --dimacs -");
    assert!(export.contains("\np cnf 61 "));
    let positive = clauses(&export).into_iter().filter(|clause| !clause.contains('-'));
    assert_eq!(positive.count(), 16);
    let after_sizes = export.lines().skip_while(|line| !line.starts_with("p cnf"));
    assert!(after_sizes.into_iter().all(|line| !line.starts_with('c')));
}

#[test]
fn a_cell_that_cannot_be_used_has_no_variable_but_still_a_literal() {
    let mut question = PlaceQuestion::new("rook".parse().unwrap(), "3".parse().unwrap());
    question.fixed = vec!["b2".parse().unwrap()];
    let options = Options::default();
    let mut cnf = boardsat::export(&question.into(), &options).unwrap();
    assert_eq!(cnf.variables().count(), 5);
    assert!(cnf.piece("rook", "d4".parse().unwrap()).is_err());
    let attacked = cnf.piece("rook", "b1".parse().unwrap()).unwrap();
    cnf.add_clause([!attacked]).unwrap();
    assert_eq!(cnf.count(&options), Ok(2u8.into()));
    cnf.add_clause([attacked]).unwrap();
    assert_eq!(cnf.count(&options), Ok(0u8.into()));
}

fn decoded(export: &str, reply: &str) -> Output {
    let folder = Folder::new();
    folder.write("export", export);
    folder.write("reply", reply);
    folder.run("decode export reply --json")
}

/// Each format of the frozen optimum, with a program whose reply to it was recorded.
const RECORDED: [(&str, &str); 6] = [
    ("opb", "clasp"),
    ("opb", "sat4j"),
    ("wcnf", "rc2"),
    ("lp", "cbc"),
    ("lp", "glpk"),
    ("lp", "highs"),
];

fn frozen(name: &str) -> String {
    std::fs::read_to_string(support::repository("tests/frozen/export-2").join(name)).unwrap()
}

#[test]
fn frozen_exports_decode_with_the_recorded_output_of_real_programs() {
    for (format, program) in RECORDED {
        let (export, reply) =
            (frozen(&format!("queens.{format}")), frozen(&format!("{program}.txt")));
        let answer = decoded(&export.replace('\n', "\r\n"), &reply).expect_status(0).json();
        assert_eq!([&answer["size"], &answer["bound"]], [4; 2], "{program}");
        assert_eq!(answer["evidence"], json!({"solution": "certified", "bound": "external"}));
        let changed = decoded(&export.replace("\"4x5\"", "\"4x5\" "), &reply).json();
        assert_eq!(changed["evidence"], json!({"solution": "certified"}), "{program}");
    }
    let models = decoded(&frozen("queens.cnf"), &frozen("picosat.txt")).json_lines();
    let cells: BTreeSet<_> = models.iter().map(|answer| answer["cells"].to_string()).collect();
    assert_eq!((models.len(), cells.len()), (2, 2));
}

#[test]
fn a_model_may_be_projected_or_a_string_of_bits() {
    let tour = exported("tour wazir 2x2 --closed --dimacs -");
    assert_eq!(decoded(&tour, "v 1 2 3 4 0").expect_status(0).json()["checked"], true);
    decoded(&tour, "v 1 2 3 -4 0").expect_status(1);
    let rooks = exported("place rook 2 --wcnf -");
    assert_eq!(decoded(&rooks, "o 2\ns OPTIMUM FOUND\nv 0110").json()["optimal"], true);
    assert_eq!(decoded(&rooks, "o 3\ns SATISFIABLE\nv 0100").json()["optimal"], Value::Null);
    decoded(&rooks, "s OPTIMUM FOUND\nv 1110").expect_status(1);
}

#[test]
fn wcnf_and_opb_are_as_the_competitions_have_them() {
    let rooks = exported("place rook 2 --wcnf -");
    let mut lines: Vec<_> = rooks.lines().filter(|line| !line.starts_with('c')).collect();
    let soft = lines.split_off(lines.len() - 4);
    assert!(!lines.is_empty() && lines.iter().all(|line| line.starts_with("h ")), "{rooks}");
    assert_eq!(soft, ["1 1 0", "1 2 0", "1 3 0", "1 4 0"]);
    for model in ["v 1001", "v 10\nv 01", "v 1000\nv 1001", "v 100100", "v 1 -2 -3 4"] {
        let answer = decoded(&rooks, &format!("s OPTIMUM FOUND\n{model}")).expect_status(0).json();
        assert_eq!(
            (&answer["cells"], &answer["optimal"]),
            (&json!([[0, 0], [1, 1]]), &json!(true))
        );
    }
    let lone = decoded(&exported("place rook 1 --wcnf -"), "o 0\ns OPTIMUM FOUND\nv 1");
    assert_eq!(lone.json()["bound"], 1);

    for question in ["tour knight 3x4 --longest", "place queen 4 --pieces 3", "place rook 9"] {
        let export = exported(&format!("{question} --opb -"));
        let lines = || export.lines().filter(|line| !line.starts_with('*'));
        let total = |line: &str| -> u64 {
            line.split(' ').filter_map(|word| word.parse().ok()).map(i64::unsigned_abs).sum()
        };
        let sizes = format!(
            " #constraint= {} #equal= {} intsize= {}",
            lines().filter(|line| !line.starts_with("min:")).count(),
            lines().filter(|line| line.contains(" = ")).count(),
            lines().map(total).max().unwrap().ilog2() + 1
        );
        assert!(export.lines().next().unwrap().ends_with(&sizes), "{question}: {sizes}");
    }
}

#[test]
fn a_reply_that_is_cut_short_gives_no_false_optimum() {
    for (format, program) in RECORDED {
        let (export, reply) =
            (frozen(&format!("queens.{format}")), frozen(&format!("{program}.txt")));
        let unvalued: String =
            reply.split_inclusive('\n').filter(|x| !x.starts_with("o ")).collect();
        for reply in [&reply, &unvalued] {
            for answer in
                (0..reply.len()).filter_map(|end| boardsat::decode(&export, &reply[..end]).ok())
            {
                assert_ne!(answer.verdict, boardsat::Verdict::No, "{program}");
                assert!(
                    answer.optimal.is_none() || answer.size == Some(4),
                    "{program}: {answer:?}"
                );
            }
        }
    }
    let rooks = exported("place rook 2 --wcnf -");
    decoded(&rooks, "s OPTIMUM FOUND\nv 10").expect_error(1, "cut off");
    decoded(&rooks, "o 2\ns OPTIMUM FOUND\nv 1000").expect_error(1, "the optimum is 2");
}

#[test]
fn a_log_or_a_gap_gives_no_optimum() {
    let export = frozen("queens.lp");
    for log in [
        "Optimal - objective value 4\nOptimal objective 4 - 5 iterations\nResult - Optimal solution found",
        "OPTIMAL LP SOLUTION FOUND\nInteger optimization begins...\nINTEGER OPTIMAL SOLUTION FOUND",
        "Solving report\n  Status            Optimal\n  Primal bound      4\nModel status: Optimal",
        "Optimal solution found (tolerance 1.00e-04)",
        "Infeasible subproblems: 3",
    ] {
        decoded(&export, log).expect_error(2, "not its log");
    }
    let highs = |bound| format!("Model status\nOptimal\n\nObjective 1\n{bound}# Columns 9\nx1 1\n");
    for within_gap in [
        "Optimal (within gap tolerance) - objective value 1.00000000\n 0 x1 1 1\n".into(),
        "solution status: gap limit reached\nobjective value: 1\nx1 1 (obj:1)\n".into(),
        highs("Objective_bound 4\n"),
        highs(""),
    ] {
        let answer = decoded(&export, &within_gap).expect_status(0).json();
        assert_eq!(answer["evidence"], json!({"solution": "certified"}), "{within_gap}");
    }
    // It is HiGHS's word for a file that it did not read.
    decoded(&export, "Model status\nEmpty\n").expect_status(3);
}

#[test]
fn a_count_is_external_and_needs_the_file_as_it_was() {
    let export = exported("place queen 6 --pieces 6 --dimacs -");
    for reply in ["s SATISFIABLE\nc s type pmc\nc s exact arb int 4\n", "s mc 4\n"] {
        let answer = decoded(&export, reply).expect_status(0).json();
        assert_eq!(
            (&answer["count"], &answer["evidence"]),
            (&json!("4"), &json!({"count": "external"}))
        );
    }
    decoded(&export, "c s approx arb int 4\ns mc 4\n").expect_error(2, "approximate");
    for changed in
        [export.replace("\"pieces\":6", "\"pieces\":5"), export.replace("p cnf 36", "p cnf 37")]
    {
        for reply in ["s mc 4\n", "s UNSATISFIABLE\n"] {
            assert_eq!(decoded(&changed, reply).expect_status(3).json()["answer"], "unknown");
        }
    }
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    for (arguments, cause) in [
        ("place queen 4 --lemmas", "required"),
        ("place queen 4 --encoding product", "--method sat"),
        ("place queen 4 --opb - --encoding product", "--dimacs"),
        ("place queen 4 --dimacs - --encoding binary", "tour"),
        ("tour knight 5 --dimacs - --encoding product,counter", "choose one"),
        ("tour knight 5 --opb - --lp -", "cannot be used"),
        ("tour knight 5 --opb - --cubes 4", "--cubes"),
        ("tour knight 5 --wcnf - --method sat", "drop --method"),
        ("tour knight 5 --count --veripb p", "cannot be used"),
    ] {
        run(arguments).expect_error(2, cause);
    }
}

#[test]
fn the_environment_of_cadical_does_not_end_a_run() {
    let mut command = support::command("place queen 6 --method sat --proof /dev/null --json");
    for name in ["CHECK", "FACTOR", "LIDRUP", "FRAT", "VERIPB", "EXTTRACECALLS", "LRAT"] {
        command.env(format!("CADICAL_{name}"), "1");
    }
    command.env("CADICAL_LIDRUP_TRACE", "/dev/null").env("CADICAL_API_TRACE", "/dev/null");
    assert_eq!(finish(&mut command, &[]).expect_status(0).json()["size"], 6);
}

#[test]
#[cfg(unix)]
fn a_stopped_solver_takes_its_children_along() {
    let folder = Folder::new();
    folder.write("wrapper.sh", "(sleep 1.5; touch survived) &\ntouch started\nwait\n");
    folder
        .run("tour knight 5 --method sat --external 'sh wrapper.sh' --timeout 0.7")
        .expect_status(3);
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(folder.path("started").exists() && !folder.path("survived").exists());
}

#[test]
fn the_empty_circuit_is_no_model_of_a_longest_one() {
    let export = exported("tour knight 3x2 --closed --longest --wcnf -");
    let skips = export.lines().filter(|line| line.contains(" skip "));
    let visited: String =
        skips.map(|line| format!(" -{}", line.split(' ').nth(2).unwrap())).collect();
    assert!(clauses(&export).contains(&format!("h{visited} 0").as_str()), "{export}");
}

#[test]
fn only_a_line_that_needs_a_piece_and_has_no_cell_gets_an_empty_clause() {
    let has_empty =
        |question: &str| clauses(&exported(&format!("place {question} --dimacs -"))).contains(&"0");
    assert!(has_empty("queen 5 --omit b1,b2,b3,b4,b5 --pieces 5"));
    assert!(has_empty("rook 5x6 --omit a2,b2,c2,d2,e2,f2 --pieces 5"));
    assert!(!has_empty("queen 5 --omit b1,b2,b3,b4,b5 --pieces 4"));
    assert!(!has_empty("rook 5x6 --omit b1,b2,b3,b4,b5 --pieces 5"));
    assert!(!has_empty("knight 5 --omit b1,b2,b3,b4,b5 --pieces 5"));
    assert!(!has_empty("rook 6x5 --pieces 6"));
}
