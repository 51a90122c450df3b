//! Random graphs read back from every form, and nothing that is added makes them other graphs.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const TOWNS: [&str; 12] = [
    "Oslo",
    "Le Mans",
    "Bern",
    "São Paulo",
    "Riga",
    "Kyiv",
    "Faro",
    "New York",
    "Graz",
    "Cork",
    "Lima",
    "Pune",
];

/// A graph with no lone vertex, whose edges are in a random order.
struct Sample {
    names: Vec<String>,
    edges: Vec<(usize, usize)>,
}

impl Sample {
    fn new(random: &mut impl Rng, name: impl Fn(usize) -> String) -> Self {
        let size = random.random_range(5..=TOWNS.len());
        let mut edges: BTreeSet<_> = (1..size).map(|v| (random.random_range(0..v), v)).collect();
        let pairs = (1..size).flat_map(|v| (0..v).map(move |u| (u, v)));
        edges.extend(pairs.filter(|_| random.random_bool(0.3)));
        let mut edges: Vec<_> = edges.into_iter().collect();
        edges.shuffle(random);
        Self { names: (0..size).map(name).collect(), edges }
    }

    fn board(&self) -> Board {
        let vertex = |place: usize| Cell::vertex(&self.names[place]);
        let edges: Vec<_> = self.edges.iter().map(|&(u, v)| (vertex(u), vertex(v))).collect();
        Board::from_edges((0..self.names.len()).map(vertex), &edges).unwrap()
    }

    /// Each edge by a pattern in which U and V are the names of its ends, and I and J their places.
    fn each(&self, pattern: &str, separator: &str) -> String {
        let edge = |&(u, v): &(usize, usize)| self.fill(pattern, u, v);
        self.edges.iter().map(edge).collect::<Vec<_>>().join(separator)
    }

    fn each_vertex(&self, pattern: &str, separator: &str) -> String {
        let vertex = |u| self.fill(pattern, u, u);
        (0..self.names.len()).map(vertex).collect::<Vec<_>>().join(separator)
    }

    /// In the pattern, N is the neighbours and R the row of the matrix, with `separator` in them.
    fn each_row(&self, pattern: &str, item: &str, separator: &str) -> Vec<String> {
        let joins = |u: usize, v: usize| self.edges.contains(&(u.min(v), u.max(v)));
        let all = || 0..self.names.len();
        let row = |u| {
            let neighbours: Vec<_> =
                all().filter(|&v| joins(u, v)).map(|v| self.fill(item, v, v)).collect();
            let bits: Vec<_> = all().map(|v| format!("{}{item}", u8::from(joins(u, v)))).collect();
            self.fill(pattern, u, u)
                .replace("$N", &neighbours.join(separator))
                .replace("$R", &bits.join(separator))
        };
        all().map(row).collect()
    }

    fn fill(&self, pattern: &str, u: usize, v: usize) -> String {
        let places =
            pattern.replace("$I", &(u + 1).to_string()).replace("$J", &(v + 1).to_string());
        places.replace("$U", &self.names[u]).replace("$V", &self.names[v])
    }

    fn graph6(&self) -> String {
        let graph =
            MoveGraph::new(&crate::Piece::token(), &self.board(), crate::Squares::All).unwrap();
        let mut text = Vec::new();
        graph6::write(&mut text, &graph).unwrap();
        String::from_utf8(text).unwrap()
    }

    /// Every edge moves to its later end, and then names the earlier.
    fn sparse6(&self) -> String {
        let size = self.names.len();
        let width = (usize::BITS - (size - 1).leading_zeros()) as usize;
        let ends: BTreeSet<_> = self.edges.iter().map(|&(u, v)| (v, u)).collect();
        let (mut bits, mut here) = (String::new(), 0);
        for (v, u) in ends {
            if std::mem::replace(&mut here, v) != v {
                bits += &format!("0{v:0width$b}");
            }
            bits += &format!("0{u:0width$b}");
        }
        bits += &"1".repeat(bits.len().next_multiple_of(6) - bits.len());
        let sextets =
            (0..bits.len()).step_by(6).map(|at| u8::from_str_radix(&bits[at..at + 6], 2).unwrap());
        let code: String =
            [size as u8].into_iter().chain(sextets).map(|sextet| char::from(sextet + 63)).collect();
        format!(":{code}\n")
    }

    /// The forms that hold any names.
    fn named_forms(&self) -> Vec<String> {
        let (size, names) = (self.names.len(), self.names.join(","));
        vec![
            self.each("\"$U\" \"$V\"", "\n"),
            self.each("$U,$V", "\n"),
            self.each("$V\t$U", "\n\n"),
            format!(
                "Town A,Town B\n{}",
                self.each("$U,$V", "\n").replace(' ', "\u{A0}").replace('ã', "a\u{303}")
            ),
            format!("km,to_town,from_town\n{}", self.each("12,$U,$V", "\n")),
            format!("sep=;\nFrom;To\n{}", self.each("$U;$V", "\n")),
            format!("Id,Target,Weight,Source,Type\n{}", self.each("7,$V,2.5,$U,Undirected", "\n")),
            format!("Roads,,\n,,\n,node_1,node_2\n{}\n,,", self.each("0,\"$U\",\"$V\"", "\n")),
            format!("| source | target |\n|---|---|\n{}", self.each("| $U | $V |", "\n")),
            format!(
                "/* a */ strict graph \"G\" {{\n  node [shape=box]\n{}\n}}",
                self.each("\"$U\":n -- {\"$V\"} [label=<<b>x</b>>];", "\n")
            ),
            format!(
                "<graphml><graph edgedefault=\"undirected\">{}\n{}</graph></graphml>",
                self.each("<edge source=\"$U\" target=\"$V\"/>", "\n"),
                self.each_vertex("<node id=\"$U\"/>", "")
            ),
            format!(
                "Creator \"x\"\ngraph [\n{}\n{}\n]",
                self.each_vertex("node [ id $I label \"$U\" graphics [ x 0.5 ] ]", "\n"),
                self.each("edge [ source $I target $J ]", "\n")
            ),
            format!(
                "*Vertices {size}\n{}\n*Arcs\n*Edges\n{}",
                self.each_vertex("$I \"$U\" 0.0 0.0", "\n"),
                self.each("$I $J 1.0", "\n")
            ),
            format!("{}\n#\n{}", self.each_vertex("$I $U", "\n"), self.each("$I $J road", "\n")),
            format!("edges = [{}]", self.each("('$U', '$V')", ", ")),
            format!("EdgeDataView([{}])", self.each("('$U', '$V', {'weight': 2})", ",\n")),
            format!("Graph[{{{}}}]", self.each("\"$U\" <-> \"$V\"", ", ")),
            format!("{{{}}}", self.each_row("\"$U\": [$N]", "\"$U\"", ", ").join(",\n")),
            format!(
                "{{\"directed\": false, \"graph\": {{}}, \"nodes\": [{}], \"links\": [{}]}}",
                self.each_vertex("{\"id\": \"$U\"}", ", "),
                self.each("{\"source\": \"$U\", \"target\": \"$V\"}", ", ")
            ),
            self.each("edge(\"$U\",\"$V\").", "\n"),
            format!(",{names}\n{}", self.each_row("$U,$R", ".0", ",").join("\n")),
        ]
    }

    fn forms_from_zero(&self) -> Vec<String> {
        vec![
            self.graph6(),
            self.sparse6(),
            format!("Graph({:?})", self.graph6().trim()),
            self.each("$U $V {}", "\n"),
            self.each("$U.000e+00 $V.000e+00", "\n"),
            self.each("$U $V 0.25", "\n"),
            self.each("$UE+00,$V", "\n"),
            format!(
                "Out[3]= Graph[{{{}}}, {{{}}}]",
                self.names.join(", "),
                self.each("UndirectedEdge[$U, $V]", ", ")
            ),
            format!("#a\n# GMT today\n{}", self.each_row("$U $N", "$U", " ").join("\n")),
            format!("first,second\n{}", self.each("$U,$V", "\n")),
            format!("[[{}]]", self.each("$U $V", "]\n [")),
            self.each_row("$R", "", " ").join("\n"),
            self.each_row("$R", "", "").join("\n"),
            self.each_row("[$R]", "", " ").join("\n"),
            format!("array([{}])", self.each_row("[$R]", ".", ", ").join(",\n")),
            format!("{}\n{}", self.names.len(), self.each_row("$R", "", "\t").join("\n")),
            format!(
                "Graph 1, order {}.\n{}",
                self.names.len(),
                self.each_row("  $U : $N;", "$U", " ").join("\n")
            ),
        ]
    }

    fn forms_from_one(&self) -> Vec<String> {
        let (size, count) = (self.names.len(), self.edges.len());
        vec![
            format!("DIMENSION : {size}\nEDGE_DATA_SECTION\n{}\n-1\nEOF", self.each("$U $V", "\n")),
            format!("p edge {size} {count}\n{}", self.each("e $U $V", "\n")),
            format!(
                "%%MatrixMarket matrix coordinate pattern symmetric\n{size} {size} {count}\n{}",
                self.each("$V $U", "\n")
            ),
            format!("{}\n-1", self.each("$U-$V", "\n")),
            format!("node(1..{size}).\n{}", self.each("edge($U,$V).", " ")),
            self.each_row("$U: $N", "$U", " ").join("\n"),
        ]
    }
}

/// Samples with each of their forms.
fn samples(count: u64) -> impl Iterator<Item = (Sample, Vec<String>)> {
    (0..count).map(|seed| {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let name = |place: usize| {
            [place.to_string(), (place + 1).to_string(), TOWNS[place].into()][seed as usize % 3]
                .clone()
        };
        let sample = Sample::new(random, name);
        let more = match seed % 3 {
            0 => sample.forms_from_zero(),
            1 => sample.forms_from_one(),
            _ => Vec::new(),
        };
        let forms = [sample.named_forms(), more].concat();
        (sample, forms)
    })
}

#[test]
fn every_form_of_a_graph_reads_the_same() {
    for (sample, forms) in samples(60) {
        for form in forms {
            match Board::read_graph(&form) {
                // A first edge may by chance be the two sizes.
                Err(error) if error.to_string().starts_with("line 1: this could be the size") => {
                    let (u, v) = sample.edges[0];
                    assert!(
                        [u, v]
                            .iter()
                            .any(|&end| sample.names[end] == (sample.edges.len() - 1).to_string()),
                        "{form}"
                    );
                }
                read => assert_eq!(read, Ok(sample.board()), "{form}"),
            }
        }
    }
}

#[test]
fn a_heading_a_trailer_or_a_column_never_makes_another_graph() {
    for (sample, forms) in samples(9) {
        let (board, size, count) = (sample.board(), sample.names.len(), sample.edges.len());
        let lines = [
            "Edges",
            "My graph",
            "a,b",
            "u v",
            "id_1\tid_2",
            "Source Target",
            "END",
            "Total 13",
            "n = 8",
            "-1",
            "-1 -1",
            "2024-01-05",
            "Edges:",
        ];
        let sizes = [
            size.to_string(),
            count.to_string(),
            format!("{size} {count}"),
            format!("{size},{count}"),
        ];
        // Any words are a vertex and its neighbours, in a file that says that it holds those.
        for form in forms.into_iter().filter(|form| !adjacency::is_from_networkx(form)) {
            let headed = lines
                .iter()
                .copied()
                .chain(sizes.iter().map(String::as_str))
                .map(|line| format!("{line}\n{form}"));
            let trailed = lines
                .iter()
                .copied()
                .chain(sizes[..2].iter().map(String::as_str))
                .map(|line| format!("{form}\n{line}"));
            let gap = [",", "\t", ";"].into_iter().find(|gap| form.contains(gap)).unwrap_or(" ");
            // A column beside one word makes a true edge.
            let is_table = form.lines().all(|line| line.is_empty() || line.contains(gap));
            let columns = ["", "1", "0", "2.5", "red"].into_iter().filter(|_| is_table);
            let widened = columns
                .map(|column| form.lines().map(|line| format!("{line}{gap}{column}\n")).collect());
            for text in headed.chain(trailed).chain(widened) {
                assert!(Board::read_graph(&text).ok().is_none_or(|read| read == board), "{text}");
            }
        }
    }
}

#[test]
fn a_directed_graph_is_refused() {
    for text in [
        "digraph { a -> b; b -> a }",
        "graph { a -- b [dir=forward] }",
        "<graphml><graph edgedefault=\"directed\"><node id=\"a\"/><node id=\"b\"/><edge source=\"a\" target=\"b\"/></graph></graphml>",
        "graph [ directed 1 node [ id 1 ] ]",
        "*Vertices 2\n*Arcs\n1 2",
        "Source,Target,Type\n1,2,Directed",
        "# Directed graph (each unordered pair of nodes is saved once)\n1\t2",
        "0 1 0\n0 0 1\n1 0 0",
        "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2",
        "1: 2\n2: 3\n3: 1",
        "{1: [2], 2: [3], 3: [1]}",
        "{\"directed\": true, \"nodes\": [1, 2], \"edges\": [[1, 2]]}",
        "OutEdgeView([(1, 2), (2, 3)])",
        "{1 -> 2, 2 -> 3}",
        "arc(1,2). arc(2,3).",
        "&DI?AO?",
        "a -> b",
    ] {
        let error = Board::read_graph(text).unwrap_err().to_string();
        assert!(error.contains("no direction"), "{text}: {error}");
    }
}

#[test]
fn a_text_that_is_no_graph_gets_its_line_and_cause() {
    for (text, cause) in [
        ("5 4\n1 2\n2 3\n3 4\n4 1", "line 1: this could be the size"),
        ("0/3\n0/6\n3/6", "line 1: this could be"),
        ("1 2\n2 3\n3 1\n3", "line 4: this could be a count"),
        ("1,2\n2,NaN\n3,1", "line 2: \"NaN\" is not plainly"),
        ("0.5 1.5\n2.5 3", "line 1: \"0.5\" is not plainly"),
        ("1 2\n2 03\n3 1\n03 1", "another spelling"),
        ("Oslo,Bern\nBern,Riga\nRiga,OSLO", "line 3: this could be a new vertex"),
        ("1-2, 2-3", "several on one line"),
        ("0 1 1\n1 0 1\n1 1 0\n1 1 1", "is square"),
        ("0 1 2\n1 0 1\n2 1 0", "line 1"),
        ("source,target,weight\n1,2,0", "line 2: a weight"),
        ("graph {\n a -- b\n c --", "line 3: as DOT"),
        ("<graphml>\n<graph>\n<node id=\"a\">", "line 3: this is not well-formed"),
        ("[(1, 2),\n (2, 3, 4)]", "line 2: an entry is not an edge"),
        ("[[1, 3], [0, 2], [1, 3], [0, 2]]", "the two neighbours"),
        ("edge(1,2).\ncolour(1,red).", "line 2: both"),
    ] {
        let error = Board::read_graph(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for opening in ["graph ", "", "graph [ a ", "<graphml>"] {
        for bracket in ["{", "[", "[ a ", "<a>"] {
            assert!(Board::read_graph(&(opening.to_string() + &bracket.repeat(100_000))).is_err());
        }
    }
}

#[test]
fn sparse6_reads_as_its_description_says() {
    assert_eq!(
        Board::read_graph(":Fa@x^"),
        Board::read_graph("graph { 0 -- 1 -- 2 -- 0; 5 -- 6; 3; 4 }")
    );
}

#[test]
fn no_damage_to_a_graph_makes_a_reader_panic() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let slips = ["", "\n", ",", "\"", "[", "]", "{", "(", "é", "#", ":", "0", "-1", " ", "*", "<"];
    let cases = std::env::var("FUZZ_CASES").map_or(1000, |cases| cases.parse().unwrap());
    for form in samples(u64::MAX).flat_map(|sample| sample.1).take(cases) {
        let start = form.floor_char_boundary(random.random_range(0..form.len()));
        let end =
            form.floor_char_boundary(start + [0, 1, 3, form.len()][random.random_range(0..4)]);
        let text =
            [&form[..start], slips[random.random_range(0..slips.len())], &form[end..]].concat();
        let format = GraphFormat::ALL[random.random_range(0..GraphFormat::ALL.len())].1;
        for declared in [None, Some(format)] {
            assert!(
                matches!(read(&text, Path::new(""), declared), Ok(_) | Err(Error::Input(_))),
                "{text}"
            );
        }
    }
}
