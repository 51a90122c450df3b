//! graph6 and sparse6 (McKay, "Description of graph6, sparse6 and digraph6 encodings").
//!
//! Each byte from 63 to 126 holds six bits, the highest first. The number of vertices comes first,
//! and then the upper triangle of the adjacency matrix, column by column. sparse6 starts with a
//! colon, and lists the edges in place of the matrix. Vertices count from 0.

use std::io::{self, Write};

use super::{Listing, directed, lines, on_line};
use crate::kernel::board::{Cell, MoveGraph};
use crate::kernel::error::{Result, bail, ensure};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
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
    let mut written = lines(text).filter(|line| !line.1.starts_with('#')).peekable();
    written.peek().is_some() && written.all(|(_, line)| is_graph(line))
}

/// Each pair of vertices, in the order of their bits.
fn pairs(vertices: u32) -> impl Iterator<Item = (u32, u32)> {
    (1..vertices).flat_map(|v| (0..v).map(move |u| (u, v)))
}

pub fn read(text: &str, listing: &mut Listing) -> Result<()> {
    let mut graphs =
        lines(text).filter(|(_, line)| !HEADERS.contains(line) && !line.starts_with('#'));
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

pub fn read_line(line: &str, listing: &mut Listing) -> Result<()> {
    let line = HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line);
    if line.starts_with('&') {
        return directed("digraph6");
    }
    let (line, is_sparse) = line.strip_prefix(':').map_or((line, false), |rest| (rest, true));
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

    let mut bits =
        matrix.iter().flat_map(|sextet| (0..6).rev().map(move |bit| sextet >> bit & 1 == 1));
    if is_sparse {
        return read_sparse(bits, vertices, listing);
    }
    let needed = (vertices * (vertices - 1) / 2).div_ceil(6);
    ensure!(
        matrix.len() as u64 == needed,
        Input,
        "in graph6 the edges of {vertices} vertices take {needed} bytes, and there are {}",
        matrix.len()
    );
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

/// Each item is a bit that moves on to the next vertex, and a number: a later vertex to move to,
/// or an earlier one to join. Padding leaves the vertices, or stops within an item.
fn read_sparse(
    mut bits: impl Iterator<Item = bool>,
    vertices: u64,
    listing: &mut Listing,
) -> Result<()> {
    let (width, mut here) = (u64::BITS - (vertices - 1).leading_zeros(), 0);
    while let Some(moves_on) = bits.next()
        && let Some(other) =
            (0..width).try_fold(0, |number, _| Some(number << 1 | u64::from(bits.next()?)))
    {
        here += u64::from(moves_on);
        if here.max(other) >= vertices {
            ensure!(bits.count() < 6, Input, "the sparse6 text goes on past its last vertex");
            break;
        } else if other > here {
            here = other;
        } else {
            listing.join(Cell::numbered(other as u32), Cell::numbered(here as u32))?;
        }
    }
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
