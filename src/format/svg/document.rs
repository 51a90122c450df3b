//! A picture: a title, then boards, charts and sentences, one under another.

use super::canvas::Canvas;
use super::{Colour, INK};

/// Around the whole picture, and between its parts.
const MARGIN: f64 = 16.0;
/// The least and the greatest width that sentences are broken to.
const TEXT_WIDTHS: (f64, f64) = (440.0, 900.0);
/// The mean width of a letter over the font's size, on the wide side, since the font is the
/// reader's.
const LETTER_WIDTH: f64 = 0.56;
const TITLE_SIZE: f64 = 16.0;
const TEXT_SIZE: f64 = 13.0;
const LINE_HEIGHT: f64 = 1.4;

/// Text that stays text inside an element or an attribute, in SVG or HTML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            // XML allows none of these, even escaped.
            '\0'..='\x1F' | '\u{FFFE}' | '\u{FFFF}' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// About the width of a text, in pixels.
pub fn text_width(text: &str, size: f64) -> f64 {
    text.chars().count() as f64 * size * LETTER_WIDTH
}

fn broken_lines(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let start = lines.len();
        for word in paragraph.split_whitespace() {
            match lines[start..].last_mut() {
                Some(line) if text_width(line, size) + text_width(word, size) < width => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(word.into()),
            }
        }
    }
    lines
}

enum Part {
    Panel { width: f64, height: f64, svg: String },
    Text(String),
    Legend(Vec<(Colour, String)>),
}

/// A whole SVG document in the making.
pub struct Picture {
    title: String,
    parts: Vec<Part>,
}

impl Picture {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), parts: Vec::new() }
    }

    pub fn board(&mut self, canvas: Canvas) {
        let (width, height, svg) = canvas.finish(self.parts.len());
        self.panel(width, height, svg);
    }

    /// Any elements, such as a chart, drawn from 0,0 within this size in pixels. Their text must
    /// have been through [`escape`].
    pub fn panel(&mut self, width: f64, height: f64, svg: String) {
        self.parts.push(Part::Panel { width, height, svg });
    }

    pub(super) fn has_panel(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Panel { .. }))
    }

    /// Sentences, broken to the picture's width.
    pub fn text(&mut self, text: impl Into<String>) {
        self.parts.push(Part::Text(text.into()));
    }

    /// A swatch and a name for each colour.
    pub fn legend(&mut self, entries: impl IntoIterator<Item = (Colour, impl Into<String>)>) {
        self.parts.push(Part::Legend(
            entries.into_iter().map(|(colour, name)| (colour, name.into())).collect(),
        ));
    }

    pub fn finish(self) -> String {
        let panel_width =
            |part: &Part| if let Part::Panel { width, .. } = part { *width } else { 0.0 };
        let width = self.parts.iter().map(panel_width).fold(TEXT_WIDTHS.0, f64::max);
        let mut page = Page { body: String::new(), top: MARGIN, width: width.min(TEXT_WIDTHS.1) };
        // Bold letters are wider.
        page.lines(
            &broken_lines(&self.title, TITLE_SIZE * 1.12, page.width),
            TITLE_SIZE,
            " font-weight=\"bold\"",
        );
        for part in self.parts {
            page.top += MARGIN / 2.0;
            match part {
                Part::Panel { height, svg, .. } => {
                    page.body += &format!(
                        "<g transform=\"translate({MARGIN} {:.0})\">\n{svg}</g>\n",
                        page.top
                    );
                    page.top += height;
                }
                Part::Text(text) => {
                    page.lines(&broken_lines(&text, TEXT_SIZE, page.width), TEXT_SIZE, "")
                }
                Part::Legend(entries) => page.legend(&entries),
            }
        }
        let (width, height) = ((width + 2.0 * MARGIN).ceil(), (page.top + MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
             font-family=\"Helvetica, Arial, sans-serif\" fill=\"{INK}\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            escape(&self.title),
            page.body
        )
    }
}

/// The elements laid out so far, and where the next one goes.
struct Page {
    body: String,
    top: f64,
    width: f64,
}

impl Page {
    fn write(&mut self, left: f64, text: &str, size: f64, attributes: &str) {
        let (x, y) = (MARGIN + left, self.top + size);
        self.body += &format!(
            "<text x=\"{x:.0}\" y=\"{y:.0}\" font-size=\"{size}\"{attributes}>{}</text>\n",
            escape(text)
        );
    }

    fn lines(&mut self, lines: &[String], size: f64, attributes: &str) {
        for line in lines {
            self.write(0.0, line, size, attributes);
            self.top += size * LINE_HEIGHT;
        }
    }

    fn legend(&mut self, entries: &[(Colour, String)]) {
        let mut left = 0.0;
        for (colour, name) in entries {
            let width = text_width(name, TEXT_SIZE) + 2.5 * TEXT_SIZE;
            if left > 0.0 && left + width > self.width {
                (left, self.top) = (0.0, self.top + TEXT_SIZE * LINE_HEIGHT);
            }
            self.body += &format!(
                "<rect x=\"{:.0}\" y=\"{:.0}\" width=\"12\" height=\"12\" fill=\"{colour}\" stroke=\"{INK}\" stroke-width=\".6\"/>\n",
                MARGIN + left,
                self.top + 2.0
            );
            self.write(left + 17.0, name, TEXT_SIZE, "");
            left += width;
        }
        self.top += TEXT_SIZE * LINE_HEIGHT;
    }
}
