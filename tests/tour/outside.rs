//! Exports and proofs, in the hands of other solvers and checkers.

use std::process::Command;

use boardsat::{BigUint, Options, Verdict};

use super::known::{hard_refutations, table};
use super::random::cases;
use super::{question, solve};
use crate::support::{Folder, finish, repository, run};

#[test]
fn the_models_of_an_export_are_the_solutions() {
    let mut counted = 0;
    for (index, (case, question)) in cases(2, 800).into_iter().enumerate() {
        let (most, solutions) = case.best().unwrap_or_default();
        if solutions > 200 || (most == 1 && case.cells.len() > 1) {
            continue;
        }
        let mut options = Options::default();
        options.lemmas = index % 2 == 0;
        let cnf = boardsat::export(&question.clone().into(), &options)
            .unwrap_or_else(|error| panic!("{question}: {error}"));
        assert_eq!(cnf.count(&options), Ok(BigUint::from(solutions)), "{question}");
        counted += usize::from(solutions > 1);
    }
    assert!(counted > 50, "only {counted} questions had several solutions");
}

#[test]
fn the_sample_of_the_encoding_is_current() {
    let export = run("tour wazir 2x2 --closed --dimacs -").expect_status(0).stdout;
    assert_eq!(export, std::fs::read_to_string(repository("encodings/tour.cnf")).unwrap());
}

#[test]
#[ignore = "needs cadical"]
fn cadical_decides_the_exports_and_its_models_decode() {
    let folder = Folder::new();
    for (question, exists) in [
        ("knight 8 --closed", true),
        ("zebra 10 --closed", true),
        ("giraffe 5x8", true),
        ("giraffe 8 --closed", false),
        ("zebra 8", false),
        ("giraffe 11", false),
    ] {
        folder.run(&format!("tour {question} --dimacs q.cnf")).expect_status(0);
        // A budget of conflicts, unlike one of time, does not depend on the machine.
        let solved =
            finish(Command::new("cadical").args(["-c", "200000"]).arg(folder.path("q.cnf")), &[]);
        folder.write("model", &solved.expect_status(if exists { 10 } else { 20 }).stdout);
        let answer = folder.run("decode q.cnf model --json").json();
        assert_eq!(answer["checked"], exists, "{question}");
    }
}

#[test]
#[ignore = "needs python3 with pyganak"]
fn the_plain_model_count_of_an_export_is_the_number_of_tours() {
    let script = "import sys, pyganak
counter = pyganak.Counter()
for line in open(sys.argv[1]):
    if line[0] not in 'cp': counter.add_clause([int(word) for word in line.split()[:-1]])
print('count', counter.count())";
    let folder = Folder::new();
    // OEIS A175855 and A169696.
    for (question, count) in [("knight 5x6 --closed", "count 8\n"), ("knight 3x7", "count 52\n")] {
        folder.run(&format!("tour {question} --dimacs q.cnf")).expect_status(0);
        let counted =
            finish(Command::new("python3").args(["-c", script]).arg(folder.path("q.cnf")), &[])
                .expect_status(0);
        assert!(counted.stdout.contains(count), "{question}: {}", counted.stdout);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_second_checker_agrees() {
    let folder = Folder::new();
    let second_checker = |names: &[String]| {
        let paths = names.iter().map(|name| folder.path(name));
        finish(
            Command::new("python3").arg(repository("scripts/check_counting.py")).args(paths),
            &[],
        )
    };
    let known = table(false)
        .into_iter()
        .map(|row| row.0)
        .chain(hard_refutations())
        .chain([question("2,7", "25x30", false)]);
    let random = cases(3, 600)
        .into_iter()
        .map(|case| case.1)
        .filter(|question| !question.longest && !question.uncrossed && question.symmetry.is_none());
    let mut names = Vec::new();
    for answer in known
        .chain(random)
        .map(|question| solve(&question))
        .filter(|answer| answer.verdict == Verdict::No)
    {
        names.push(format!("{}.json", names.len()));
        folder.write(&names[names.len() - 1], serde_json::to_vec(&answer.proof).unwrap());
    }
    assert_eq!(second_checker(&names).expect_status(0).stdout.lines().count(), names.len());
    assert!(names.len() > 900);

    folder.run("tour giraffe 8 --proof p.json").expect_status(0);
    folder.write("forged.json", folder.read("p.json").replace("giraffe", "knight"));
    second_checker(&["forged.json".into()]).expect_error(1, "step 3");
    for field in [r#""omit":["a1"]"#, r#""wrap":"torus""#, r#""closed":false"#, r#""holes":[]"#] {
        folder.write(
            "forged.json",
            folder.read("p.json").replace(r#""board""#, &format!(r#"{field},"board""#)),
        );
        second_checker(&["forged.json".into()]).expect_error(1, "not accepted");
    }
}
