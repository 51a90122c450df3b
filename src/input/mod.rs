//! Reading files and lists as people write them.
