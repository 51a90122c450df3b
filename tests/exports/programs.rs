//! Each format through real programs, whose decoded answers must be ours.

use boardsat::Encoding;
use serde_json::Value;

use super::questions::{folder, questions, shell};
use crate::support::json;

const HIGHS: &str = "python3 -c \"import highspy; h = highspy.Highs(); h.readModel('q.lp'); h.run(); h.writeSolution('out', 0)\"";
/// clasp 3.3 reads only the form with a `p` line, and OPB only with its shorter first line.
const TO_OLDER_WCNF: &str = "python3 -c \"import sys; from pysat.formula import WCNF; WCNF(from_file=sys.argv[1]).to_fp(sys.stdout, format='legacy')\"";
/// The binding reads no files, and prints nothing, so this does both in Ganak's manner.
const GANAK: &str = "python3 -c \"import pyganak
counter = pyganak.Counter()
lines = [line.split() for line in open('q.cnf')]
counter.new_vars(next(int(words[2]) for words in lines if words[0] == 'p'))
counter.add_clauses([[int(word) for word in words[:-1]] for words in lines if words[0] not in 'cp'])
counter.set_sampling_set(next([int(word) for word in words[3:-1]] for words in lines if words[:3] == ['c', 'p', 'show']))
print('c s exact arb int', counter.count())\" >out";

/// Has a program solve so many random questions, and compares the fields.
fn agrees(flag: &str, program: &str, count: usize, fields: &[&str]) {
    let (folder, extension) = (folder(), flag.replace("dimacs", "cnf"));
    let (counts, mut verdicts) =
        (if fields.contains(&"count") { "--count" } else { "" }, Vec::new());
    for (round, question) in questions(program.len() as u64, count).iter().enumerate() {
        let ours = folder.run(&format!("{question} {counts} --json")).expect_status(0).json();
        let is_tour = question.starts_with("tour");
        if is_tour && ours["size"] == 1 && flag == "dimacs" {
            continue;
        }
        let mut flags = if round % 3 == 0 { "--lemmas" } else { "" }.to_string();
        if ["dimacs", "wcnf"].contains(&flag) {
            let cycle = if is_tour && round % 4 == 0 { ",binary" } else { "" };
            flags += &format!(" --encoding {}{cycle}", Encoding::ALL[round % 5]);
        }
        folder.run(&format!("{question} --{flag} q.{extension} {flags}")).expect_status(0);
        let ran = shell(&folder, &format!("rm -f out; {program}"));
        let decoded = folder.run(&format!("decode q.{extension} out --json"));
        assert_eq!(decoded.status, Some(0), "{question} {flags}\n{ran:?}\n{decoded:?}");
        let theirs: Value = decoded.json();
        for field in fields {
            assert_eq!(theirs[field], ours[field], "{field} of {question} {flags}, by {program}");
        }
        verdicts.push(ours["answer"] == "yes");
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false), "{program}");
}

const OPTIMUM: [&str; 4] = ["answer", "bound", "value", "optimal"];

#[test]
#[ignore = "needs clasp, and python3 with python-sat"]
fn clasp_agrees_in_three_formats() {
    agrees("dimacs", "clasp q.cnf >out", 40, &["answer", "value"]);
    agrees("dimacs", "clasp -n 0 -q q.cnf >out", 20, &["answer", "count"]);
    agrees("opb", "sed '1s/ #equal=.*//' q.opb | clasp >out", 40, &OPTIMUM);
    agrees("wcnf", &format!("{TO_OLDER_WCNF} q.wcnf | clasp >out"), 40, &OPTIMUM);
    // It exits with 30 where the model is the only one.
    let lone = json("place rook 1 --pieces 1 --method sat --external clasp");
    assert_eq!(lone["answer"], "yes");
}

#[test]
#[ignore = "needs java and sat4j"]
fn sat4j_agrees() {
    agrees(
        "dimacs",
        "java -jar /usr/share/java/org.ow2.sat4j.core.jar q.cnf >out",
        12,
        &["answer"],
    );
    agrees("opb", "java -jar /usr/share/java/org.ow2.sat4j.pb.jar q.opb >out", 12, &OPTIMUM);
}

#[test]
#[ignore = "needs python3 with python-sat"]
fn a_maxsat_solver_agrees() {
    agrees("wcnf", "python3 -m pysat.examples.rc2 -vv q.wcnf >out", 20, &OPTIMUM);
    agrees("wcnf", "python3 -m pysat.examples.rc2 -vv --vnew q.wcnf >out", 20, &OPTIMUM);
}

#[test]
#[ignore = "needs cbc, glpsol, and python3 with highspy"]
fn three_mip_solvers_agree() {
    agrees("lp", "cbc q.lp solve solution out", 20, &OPTIMUM);
    agrees("lp", "glpsol --lp q.lp -o out", 20, &OPTIMUM);
    agrees("lp", HIGHS, 12, &OPTIMUM);
}

#[test]
#[ignore = "needs python3 with pyganak"]
fn ganak_agrees() {
    agrees("dimacs", GANAK, 20, &["answer", "count"]);
}

#[test]
#[ignore = "needs cadical and picosat"]
fn a_solver_at_its_own_limit_gives_unknown() {
    for solver in ["cadical -c 1", "cadical -q -c 1", "picosat -l 1"] {
        let arguments = format!(
            "place queen 9 --dominate --pieces 4 --method sat --external '{solver}' --json"
        );
        let answer = folder().run(&arguments).expect_status(3).json();
        assert_eq!(answer["reason"]["kind"], "solver-gave-up", "{solver}");
    }
}

#[test]
#[ignore = "needs python3 and cadical"]
fn the_family_has_the_answers_of_its_manifest() {
    let (folder, program) = (folder(), env!("CARGO_BIN_EXE_boardsat"));
    let script = crate::support::repository("scripts/family.py");
    let line = format!("python3 '{}' family --grades 1 --binary '{program}'", script.display());
    shell(&folder, &line).expect_status(0);
    let manifest = folder.read("family/manifest.tsv");
    let rows: Vec<Vec<_>> = manifest.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let status = if row[3] == "satisfiable" { 10 } else { 20 };
        shell(&folder, &format!("cadical -q family/{}", row[0])).expect_status(status);
    }
}
