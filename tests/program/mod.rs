//! The program as a user meets it: flags, output, exit statuses, typed input and outside solvers.

mod certified;
mod certificates;
mod check;
mod damage;
mod dimacs;
mod evidence;
mod flags;
mod frozen;
mod fuzz;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod process;
mod records;
mod symmetry;
mod typed;
