//! Reading and writing DIMACS.
