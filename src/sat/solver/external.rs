//! A solver program that speaks DIMACS, started afresh for each call, without a shell.
//!
//! The formula's path is its last argument, or takes the place of `{cnf}`. It prints its model, or
//! writes it to the path in `{model}`. One that says "satisfiable" and prints no model is taken to
//! follow MiniSat, and gets that path as a further argument. Every model is checked against the
//! clauses; "unsatisfiable" gets a short second opinion, and is then believed, which the run
//! records.

use std::env::{self, consts::EXE_EXTENSION};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

#[cfg(unix)]
use nix::{sys::signal::Signal, sys::signal::killpg, unistd::Pid};

use super::{Outcome, Purpose, Solver, solver_of};
use crate::kernel::board::quoted;
use crate::kernel::constraint::{ClauseSink, Formula, Lit, Var};
use crate::kernel::error::{Error, Result, Stop, bail, ensure};
use crate::kernel::limits::MAX_FILE_BYTES;
use crate::run::{Run, SolverChoice};
use crate::sat::dimacs::{Reply, Status, assignment, read_reply, write_clauses};

const FORMULA: &str = "{cnf}";
const MODEL: &str = "{model}";
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// The budget of a second opinion, and the largest formula for one by a solver that keeps none.
const SECOND_OPINION_CONFLICTS: u64 = 1000;
const SECOND_OPINION_VARIABLES: u32 = 200;

pub struct External {
    program: String,
    arguments: Vec<String>,
    formula: Formula,
    run: Run,
}

/// A process that does not outlive the call, and nor do those that it starts.
struct Running {
    solver: Child,
    #[cfg(unix)]
    _guard: Guard,
}

impl Running {
    #[cfg(unix)]
    fn start(command: &mut Command, folder: &Path) -> io::Result<Self> {
        let guard = Guard::start(folder)?;
        Ok(Self { solver: command.process_group(guard.0.id() as i32).spawn()?, _guard: guard })
    }

    #[cfg(not(unix))]
    fn start(command: &mut Command, _folder: &Path) -> io::Result<Self> {
        Ok(Self { solver: command.spawn()? })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.solver.kill();
        let _ = self.solver.wait();
    }
}

/// The leader of the solver's process group. It waits on a pipe that only this process holds. So
/// however this process ends, even by SIGKILL, the guard removes the folder and kills the group.
#[cfg(unix)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    fn start(folder: &Path) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"read -r line; rm -rf -- "$0"; kill -s KILL 0"#]).arg(folder);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.process_group(0).spawn().map(Self)
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = killpg(Pid::from_raw(self.0.id() as i32), Signal::SIGKILL);
        let _ = self.0.wait();
    }
}

fn file_trouble(error: io::Error) -> Error {
    Error::failed(format!("cannot use the temporary files of the external solver: {error}"))
}

/// What the program wrote to a file; nothing if it made none.
fn written(path: &Path) -> Result<String> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(String::new()) };
    ensure!(metadata.len() <= MAX_FILE_BYTES, Failed, "the external solver wrote too much");
    Ok(String::from_utf8_lossy(&fs::read(path).map_err(file_trouble)?).into_owned())
}

/// Refuses a command whose program is neither a file nor on the `PATH`.
pub fn require_program(command: &[String]) -> Result<()> {
    let Some(program) = command.first() else {
        bail!(Input, "the external solver's command is empty: name a program, like cadical")
    };
    let exists = |path: PathBuf| path.is_file() || path.with_extension(EXE_EXTENSION).is_file();
    let folders = env::var_os("PATH").unwrap_or_default();
    ensure!(
        exists(program.into())
            || env::split_paths(&folders).any(|folder| exists(folder.join(program))),
        Input,
        "cannot find the external solver {program:?}: install it, or give its full path"
    );
    Ok(())
}

impl External {
    pub fn new(command: &[String], run: &Run) -> Result<Self> {
        require_program(command)?;
        let (program, arguments) = (&command[0], &command[1..]);
        let mut arguments = arguments.to_vec();
        if !arguments.iter().any(|argument| argument == FORMULA) {
            arguments.push(FORMULA.into());
        }
        let formula = Formula::default();
        Ok(Self { program: program.clone(), arguments, formula, run: run.clone() })
    }

    /// Whether a moment's search finds a model. Only CaDiCaL can be held to a moment.
    fn has_easy_model(&self, assumptions: &[Lit]) -> Result<bool> {
        if !cfg!(feature = "cadical") && self.formula.variable_count() > SECOND_OPINION_VARIABLES {
            return Ok(false);
        }
        let mut solver = solver_of(&SolverChoice::default(), &self.run, Purpose::Decide)?;
        self.formula.copy_to(solver.as_mut());
        let outcome = solver.solve_within(assumptions, Some(SECOND_OPINION_CONFLICTS))?;
        Ok(matches!(outcome, Outcome::Satisfiable(_)))
    }

    fn wait(&self, mut process: Running) -> Result<ExitStatus> {
        let started = Instant::now();
        loop {
            if let Some(status) = process.solver.try_wait().map_err(file_trouble)? {
                return Ok(status);
            }
            self.run.check()?;
            std::thread::sleep((started.elapsed() / 8).min(LONGEST_PAUSE));
        }
    }

    /// Runs the program on the formula in the folder.
    fn ask(&self, folder: &Path) -> Result<Reply> {
        let [cnf, model, output, errors] =
            ["formula.cnf", "model", "output", "errors"].map(|name| folder.join(name));
        let arguments = self.arguments.iter().map(|argument| match argument.as_str() {
            FORMULA => cnf.clone().into(),
            MODEL => model.clone().into(),
            other => OsString::from(other),
        });
        let program = &self.program;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(File::open(&cnf).map_or_else(|_| Stdio::null(), Stdio::from))
            .stdout(File::create(&output).map_err(file_trouble)?)
            .stderr(File::create(&errors).map_err(file_trouble)?);
        let process = Running::start(&mut command, folder)
            .map_err(|error| {
                Error::input(format!(
                    "cannot start the external solver {program:?}: {error}; give the path of a program that you may run"
                ))
            })?;
        let status = self.wait(process)?;
        let text = written(&output)? + "\n" + &written(&model)?;
        let reply = read_reply(&text, self.formula.variable_count()).map_err(|error| {
            Error::failed(format!("the output of {program:?} makes no sense: {error}"))
        });
        let said = reply.as_ref().ok().map(|reply| (reply.status, reply.models.is_empty()));
        match (said, status.code()) {
            (Some((Some(Status::Unsatisfiable), _)), Some(0 | 20)) => reply,
            // At a limit of its own a solver says so, or says nothing and exits as if all were
            // well.
            (Some((Some(Status::Unknown), _)), Some(_)) | (Some((None, true)), Some(0)) => {
                Err(Error::Stopped(Stop::SolverLimit))
            }
            // clasp adds 20 if it has exhausted the search, and 1 if it was interrupted.
            (Some((Some(Status::Satisfiable), _) | (None, false)), Some(0 | 10 | 11 | 30)) => reply,
            _ => {
                reply?;
                let said = written(&errors)?;
                let last = said.lines().rfind(|line| !line.trim().is_empty());
                bail!(
                    Failed,
                    "the external solver {program:?} ended without a usable verdict ({status}){}",
                    last.map_or(String::new(), |line| format!("; it said {}", quoted(line)))
                )
            }
        }
    }
}

impl ClauseSink for External {
    fn variable_count(&self) -> u32 {
        self.formula.variable_count()
    }

    fn add_variables(&mut self, count: u32) -> Var {
        self.formula.add_variables(count)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.formula.add_clause(clause);
    }
}

impl Solver for External {
    fn solve_within(&mut self, assumptions: &[Lit], _conflicts: Option<u64>) -> Result<Outcome> {
        let folder = tempfile::tempdir().map_err(file_trouble)?;
        let write = || {
            let mut file = BufWriter::new(File::create(folder.path().join("formula.cnf"))?);
            write_clauses(&mut file, &self.formula, assumptions)?;
            file.flush()
        };
        write().map_err(file_trouble)?;
        let mut reply = self.ask(folder.path())?;
        let is_withheld = reply.status == Some(Status::Satisfiable) && reply.models.is_empty();
        if is_withheld && !self.arguments.iter().any(|word| word == MODEL) {
            self.arguments.push(MODEL.into());
            reply = self.ask(folder.path())?;
        }
        let program = &self.program;
        match (reply.models.first().map(|model| assignment(model)), reply.status) {
            (Some(model), _) => {
                let model = model.map_err(|error| {
                    Error::failed(format!("the output of {program:?} makes no sense: {error}"))
                })?;
                ensure!(
                    self.formula.first_false_clause(&model).is_none()
                        && assumptions.iter().all(|&literal| model.holds(literal)),
                    Failed,
                    "the external solver {program:?} gave a model that leaves a clause false"
                );
                Ok(Outcome::Satisfiable(model))
            }
            (None, Some(Status::Unsatisfiable)) => {
                ensure!(
                    !self.has_easy_model(assumptions)?,
                    Failed,
                    "the external solver {program:?} says unsatisfiable, but the formula has a model"
                );
                self.run.believe_outside();
                Ok(Outcome::Unsatisfiable)
            }
            _ => bail!(
                Failed,
                "the external solver {program:?} says satisfiable but gives no model: add the option that makes it print one"
            ),
        }
    }
}
