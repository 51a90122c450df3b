//! Runs of many questions or many parts: surveys, and the joining of shards.
