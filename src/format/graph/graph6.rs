//! graph6 (McKay, "Description of graph6, sparse6 and digraph6 encodings").
//!
//! Each byte from 63 to 126 holds six bits, the highest first. The number of vertices comes first,
//! and then the upper triangle of the adjacency matrix, column by column. Vertices count from 0.

use std::io::{self, Write};

use super::{Listing, lines, on_line};
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::error::{Result, bail, ensure};

const HEADER: &str = ">>graph6<<";
const BIAS: u8 = 63;
/// Six bits that say that a longer number follows.
const ESCAPE: u8 = 63;
/// The matrix of so many vertices takes 75 MB.
const MAX_WRITTEN_VERTICES: u32 = 30_000;

fn is_code(byte: u8) -> bool {
    (BIAS..=BIAS + ESCAPE).contains(&byte)
}

/// Whether every line is one word of its bytes, or starts as its relatives do. As a list of edges,
/// such a text would have none.
pub fn is_written_in(text: &str) -> bool {
    let is_graph = |line: &str| {
        line.starts_with(">>") || line.trim_start_matches([':', '&']).bytes().all(is_code)
    };
    lines(text).next().is_some() && lines(text).all(|(_, line)| is_graph(line))
}

/// Each pair of vertices, in the order of their bits.
fn pairs(vertices: u32) -> impl Iterator<Item = (u32, u32)> {
    (1..vertices).flat_map(|v| (0..v).map(move |u| (u, v)))
}

pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    let graphs = lines(text).map(|(number, line)| (number, line.trim_start_matches(HEADER)));
    let mut graphs = graphs.filter(|(_, line)| !line.is_empty());
    let Some((number, line)) = graphs.next() else { bail!(Input, "the file holds no graph") };
    on_line(number, read_line(line, listing))?;
    match graphs.next() {
        Some((number, _)) => {
            bail!(
                Input,
                Line(number),
                "line {number}: a second graph starts here: give one at a time"
            )
        }
        None => Ok(()),
    }
}

fn read_line(line: &str, listing: &mut Listing) -> Result<()> {
    ensure!(
        !line.starts_with([':', ';', '&', '>']),
        Input,
        "this is sparse6 or digraph6, not graph6: nauty's `copyg -g` converts an undirected graph"
    );
    if let Some(place) = line.bytes().position(|byte| !is_code(byte)) {
        bail!(Input, "byte {} is not one of graph6, which run from ? to ~", place + 1);
    }
    let sextets: Vec<u8> = line.bytes().map(|byte| byte - BIAS).collect();
    let size = match sextets[..] {
        [ESCAPE, ESCAPE, ..] => 2..8,
        [ESCAPE, ..] => 1..4,
        _ => 0..1,
    };
    ensure!(
        size.end <= sextets.len(),
        Input,
        "the graph6 text stops within its number of vertices"
    );
    let (matrix, size) = (&sextets[size.end..], &sextets[size]);
    let vertices = size.iter().fold(0, |number, &sextet| number << 6 | u64::from(sextet));
    listing.declare(0, vertices)?;

    let needed = (vertices * (vertices - 1) / 2).div_ceil(6);
    ensure!(
        matrix.len() as u64 == needed,
        Input,
        "in graph6 the edges of {vertices} vertices take {needed} bytes, and there are {}",
        matrix.len()
    );
    let mut bits =
        matrix.iter().flat_map(|sextet| (0..6).rev().map(move |bit| sextet >> bit & 1 == 1));
    for ((u, v), _) in pairs(vertices as u32).zip(&mut bits).filter(|(_, is_edge)| *is_edge) {
        listing.join(Cell::numbered(u), Cell::numbered(v))?;
    }
    ensure!(
        !bits.any(|bit| bit),
        Input,
        "the last byte of the graph6 text is not padded with zeros"
    );
    Ok(())
}

pub fn require_holds(graph: &MoveGraph) -> Result<()> {
    ensure!(
        graph.vertex_count() <= MAX_WRITTEN_VERTICES,
        Input,
        "graph6 has a bit for every pair, and is written up to the limit of {MAX_WRITTEN_VERTICES} vertices: choose another format"
    );
    Ok(())
}

pub fn write(out: &mut dyn Write, graph: &MoveGraph) -> io::Result<()> {
    let vertices = graph.vertex_count() as usize;
    let mut sextets = match vertices {
        0..63 => vec![vertices as u8],
        _ => [ESCAPE.into(), vertices >> 12, vertices >> 6, vertices]
            .map(|bits| bits as u8 % 64)
            .to_vec(),
    };
    let start = sextets.len();
    sextets.resize(start + (vertices * (vertices - 1) / 2).div_ceil(6), 0);
    for (u, v) in graph.edges().map(|(u, v)| (u as usize, v as usize)) {
        let bit = v * (v - 1) / 2 + u;
        sextets[start + bit / 6] |= 32 >> (bit % 6);
    }
    sextets.iter_mut().for_each(|sextet| *sextet += BIAS);
    out.write_all(&sextets)?;
    writeln!(out)
}
