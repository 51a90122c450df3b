use super::*;
use crate::kernel::board::{Board, Cell, Wrap};

fn drawn(canvas: Canvas) -> String {
    let mut picture = Picture::new("");
    picture.board(canvas);
    picture.svg(Style::default())
}

#[test]
fn text_stays_text() {
    let hostile = "</text><script>&\"'\u{1}\u{FFFF}";
    let board = Board::new(2, 2).unwrap();
    let mut canvas = Canvas::new(&board);
    canvas.label(Cell::new(0, 0), hostile);
    let mut picture = Picture::new(hostile);
    picture.board(canvas);
    picture.text(hostile);
    picture.legend([(Colour::RED, hostile)]);
    let svg = picture.svg(Style::default());
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    let tikz = Picture::new("\\input{x} 50% $&#_^~").tikz(Style::default()).unwrap();
    assert!(tikz.contains(r"\textbackslash{}input\{x\} 50\% \$\&\#\_\textasciicircum{}"), "{tikz}");
    let holds_it =
        |node: &roxmltree::Node| node.is_text() && node.text().unwrap().contains("<script>&");
    assert_eq!(document.descendants().filter(holds_it).count(), 5);
}

#[test]
fn pieces_need_no_font_and_each_has_its_own_shape() {
    let names =
        "king queen rook bishop knight wazir ferz camel zebra amazon nightrider empress 2,7";
    let shapes: std::collections::BTreeSet<String> = names
        .split(' ')
        .map(|name| format!("{:?}", pieces::shape(&name.parse().unwrap(), Colour::BLACK)))
        .collect();
    assert_eq!(shapes.len(), 13);
    for shape in shapes {
        assert!(!shape.contains("Text"), "{shape}");
    }
}

#[test]
fn a_move_over_a_joined_edge_leaves_and_comes_back() {
    let board = Board::new(3, 8).unwrap().wrapped(Wrap::Files);
    let mut canvas = Canvas::new(&board);
    canvas.path(&[Cell::new(0, 7), Cell::new(1, 1), Cell::new(2, 3)], false, Colour::BLUE);
    assert!(drawn(canvas).contains("d=\"M7 2l 2 -1M-1 2l 2 -1 2 -1\""));
}

#[test]
fn an_empty_board_stays_small_at_any_size() {
    for (rows, cols) in [(1, 1), (5000, 5000), (1, 25_000_000)] {
        let svg = drawn(Canvas::new(&Board::new(rows, cols).unwrap()));
        assert!(svg.len() < 300_000 && roxmltree::Document::parse(&svg).is_ok(), "{rows}x{cols}");
    }
}
