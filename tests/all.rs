//! The tests of the library and the program, by area. They share one binary, so that their common
//! code is compiled and linked once and no core waits for the last test of an area.

mod count;
mod exports;
mod long_runs;
mod place;
mod ponder;
mod program;
mod space;
mod support;
mod theorem;
mod tour;
