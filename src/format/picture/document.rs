//! A picture: a title, then boards, charts and sentences, one under another.

use super::canvas::Canvas;
use super::shape::{Anchor, Drawing, Face, Paint, Point, Shape, Text};
use super::{Colour, svg, tikz};
use crate::kernel::error::Result;

/// Around the whole picture, and between its parts.
const MARGIN: f64 = 16.0;
/// The least and the greatest width that sentences are broken to.
const TEXT_WIDTHS: (f64, f64) = (440.0, 900.0);
/// The mean width of a letter over the font's size, on the wide side, since the font is the
/// reader's.
const LETTER_WIDTH: f64 = 0.56;
const TITLE_SIZE: f64 = 16.0;
const TEXT_SIZE: f64 = 13.0;
const TABLE_SIZE: f64 = 12.0;
const LINE_HEIGHT: f64 = 1.4;
/// The size of a board in a strip, over that of one alone.
const STRIP_SCALE: f64 = 0.625;

/// How a picture is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// No title and no sentences.
    pub bare: bool,
    /// Greys alone.
    pub mono: bool,
    /// The cells of a tour have their numbers.
    pub numbered: bool,
    /// A grid in place of the chequering.
    pub plain: bool,
}

/// About the width of a text, in pixels.
pub fn text_width(text: &str, size: f64) -> f64 {
    text.chars().count() as f64 * size * LETTER_WIDTH
}

/// A line that starts with a space is a table's.
fn is_tabular(line: &str) -> bool {
    line.starts_with(' ')
}

fn broken_lines(paragraph: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(line, size) + text_width(word, size) < width => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// What stands before a name in a legend.
#[derive(Clone, Copy)]
enum Key {
    Swatch(Colour),
    Line(Colour),
}

enum Part {
    Board(Box<Canvas>),
    Panel(Point, Vec<Shape>),
    Strip(Vec<(String, Canvas)>),
    Text(String),
    Legend(Vec<(Key, String)>),
}

/// The size in pixels, and the shapes.
fn strip(boards: &[(String, Canvas)], style: Style) -> (Point, Vec<Shape>) {
    let (mut shapes, mut size, mut corner) = (Vec::new(), (0.0f64, 0.0), (0.0, 0.0));
    for (name, canvas) in boards {
        let ((width, height), board) = canvas.shapes(style);
        if corner.0 > 0.0 && corner.0 + STRIP_SCALE * width > TEXT_WIDTHS.1 {
            corner = (0.0, size.1);
        }
        let (x, y) = (corner.0, corner.1 + TEXT_SIZE);
        shapes.push(Shape::text(name, (x + MARGIN / 2.0, y), Anchor::Start, TABLE_SIZE));
        shapes.push(Shape::group((x, y + 4.0), STRIP_SCALE, board));
        corner.0 = (x + STRIP_SCALE * width + MARGIN / 2.0).round();
        size = (size.0.max(corner.0), (y + STRIP_SCALE * height + MARGIN / 2.0).round());
    }
    (size, shapes)
}

/// A picture in the making.
pub struct Picture {
    title: String,
    parts: Vec<Part>,
}

impl Picture {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), parts: Vec::new() }
    }

    pub fn board(&mut self, canvas: Canvas) {
        self.parts.push(Part::Board(canvas.into()));
    }

    /// Small boards in rows, each under its name.
    pub fn strip(&mut self, boards: Vec<(String, Canvas)>) {
        self.parts.extend((!boards.is_empty()).then_some(Part::Strip(boards)));
    }

    /// Any shapes, such as a chart, drawn from 0,0 within this size in pixels.
    pub fn panel(&mut self, size: Point, shapes: Vec<Shape>) {
        self.parts.push(Part::Panel(size, shapes));
    }

    pub(super) fn has_panel(&self) -> bool {
        self.parts
            .iter()
            .any(|part| matches!(part, Part::Board(_) | Part::Panel(..) | Part::Strip(_)))
    }

    /// Sentences, broken to the picture's width.
    pub fn text(&mut self, text: impl Into<String>) {
        self.parts.push(Part::Text(text.into()));
    }

    /// A swatch and a name for each colour.
    pub fn legend(&mut self, entries: impl IntoIterator<Item = (Colour, impl Into<String>)>) {
        let entries = entries.into_iter().map(|(colour, name)| (Key::Swatch(colour), name.into()));
        self.parts.push(Part::Legend(entries.collect()));
    }

    /// Says what the lines of this colour are.
    pub fn line_legend(&mut self, colour: Colour, name: &str) {
        self.parts.push(Part::Legend(vec![(Key::Line(colour), name.into())]));
    }

    pub fn svg(&self, style: Style) -> String {
        svg::document(&self.laid_out(style))
    }

    pub fn tikz(&self, style: Style) -> Result<String> {
        tikz::picture(&self.laid_out(style))
    }

    fn laid_out(&self, style: Style) -> Drawing {
        let panel = |part: &Part| match part {
            Part::Board(canvas) => Some(canvas.shapes(style)),
            Part::Panel(size, shapes) => Some((*size, shapes.clone())),
            Part::Strip(boards) => Some(strip(boards, style)),
            _ => None,
        };
        let panels: Vec<_> = self.parts.iter().map(panel).collect();
        let least = if style.bare { 0.0 } else { TEXT_WIDTHS.0 };
        let width = panels.iter().flatten().map(|(size, _)| size.0).fold(least, f64::max);
        let measure = width.clamp(TEXT_WIDTHS.0, TEXT_WIDTHS.1);
        let mut page = Page { shapes: Vec::new(), top: MARGIN, measure, width };
        if style.bare {
            page.top /= 2.0;
        } else {
            // Bold letters are wider.
            let lines = broken_lines(&self.title, TITLE_SIZE * 1.12, measure);
            lines.into_iter().for_each(|line| page.line(line, TITLE_SIZE, Face::Bold));
        }

        for (part, panel) in self.parts.iter().zip(panels) {
            match (part, panel) {
                (_, Some(((_, height), shapes))) => {
                    page.top = (page.top + MARGIN / 2.0).round();
                    page.shapes.push(Shape::group((MARGIN, page.top), 1.0, shapes));
                    page.top += height;
                }
                (Part::Text(text), _) if !style.bare => page.text(text),
                (Part::Legend(entries), _) if !entries.is_empty() => page.legend(entries),
                _ => {}
            }
        }
        if style.mono {
            page.shapes.iter_mut().for_each(Shape::make_grey);
        }
        let size = ((page.width + 2.0 * MARGIN).ceil(), (page.top + MARGIN).ceil());
        Drawing { title: (!style.bare).then(|| self.title.clone()), size, shapes: page.shapes }
    }
}

/// The shapes laid out so far, and where the next one goes.
struct Page {
    shapes: Vec<Shape>,
    top: f64,
    /// The width that sentences are broken to.
    measure: f64,
    /// That of the widest part.
    width: f64,
}

impl Page {
    fn line(&mut self, words: String, size: f64, face: Face) {
        let at = (MARGIN, (self.top + size).round());
        self.shapes.push(Shape::Text(Text { words, at, anchor: Anchor::Start, size, face }));
        self.top += size * LINE_HEIGHT;
    }

    fn text(&mut self, text: &str) {
        self.top += MARGIN / 2.0;
        for paragraph in text.lines() {
            if is_tabular(paragraph) {
                self.width = self.width.max(text_width(paragraph, TABLE_SIZE * 1.1));
                self.line(paragraph.into(), TABLE_SIZE, Face::Fixed);
            } else {
                let lines = broken_lines(paragraph, TEXT_SIZE, self.measure);
                lines.into_iter().for_each(|line| self.line(line, TEXT_SIZE, Face::Plain));
            }
        }
    }

    fn legend(&mut self, entries: &[(Key, String)]) {
        self.top += MARGIN / 2.0;
        let mut left = 0.0;
        for (key, name) in entries {
            let width = text_width(name, TEXT_SIZE) + 2.5 * TEXT_SIZE;
            if left > 0.0 && left + width > self.measure {
                (left, self.top) = (0.0, self.top + TEXT_SIZE * LINE_HEIGHT);
            }
            let (x, y) = ((MARGIN + left).round(), (self.top + 2.0).round());
            self.shapes.push(match *key {
                Key::Swatch(colour) => Shape::rectangle(
                    (x, y),
                    (12.0, 12.0),
                    Paint::fill(colour).outlined(Colour::INK, 0.6),
                ),
                Key::Line(colour) => {
                    Shape::Path(format!("M{x} {}l12 -8", y + 10.0), Paint::stroke(colour, 2.0))
                }
            });
            self.shapes.push(Shape::text(name, (x + 17.0, y + 11.0), Anchor::Start, TEXT_SIZE));
            left += width;
            self.width = self.width.max(left - TEXT_SIZE);
        }
        self.top += TEXT_SIZE * LINE_HEIGHT;
    }
}
