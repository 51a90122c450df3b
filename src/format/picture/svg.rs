//! A drawing as an SVG document.

use super::Colour;
use super::shape::{Anchor, Drawing, Face, Paint, Shape, Text};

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

/// A number to four decimals at most.
fn short(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

fn attributes(paint: &Paint) -> String {
    let fill = paint.fill.map_or("none".into(), |colour| colour.to_string());
    let mut text = format!("fill=\"{fill}\"");
    if let Some((colour, width)) = paint.stroke {
        put!(text, " stroke=\"{colour}\" stroke-width=\"{}\"", short(width));
    }
    if paint.is_dashed {
        text += " stroke-dasharray=\"4 5\"";
    }
    if paint.is_even_odd {
        text += " fill-rule=\"evenodd\"";
    }
    text
}

#[derive(Default)]
struct Writer {
    svg: String,
    ids: usize,
}

impl Writer {
    fn text(&mut self, Text { words, at: (x, y), anchor, size, face }: &Text) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => " text-anchor=\"middle\"",
            Anchor::End => " text-anchor=\"end\"",
        };
        let faces: &[&str] = match face {
            Face::Plain => &[""],
            Face::Bold => &[" font-weight=\"bold\""],
            Face::Fixed => &[" font-family=\"monospace\" xml:space=\"preserve\""],
            Face::Backed => &[" stroke=\"#fff\" stroke-width=\"5\" aria-hidden=\"true\"", ""],
        };
        for face in faces {
            let place = format!("x=\"{}\" y=\"{}\"", short(*x), short(*y));
            put!(
                self.svg,
                "<text {place} font-size=\"{size}\"{anchor}{face}>{}</text>\n",
                escape(words)
            );
        }
    }

    fn shapes(&mut self, shapes: &[Shape]) {
        shapes.iter().for_each(|shape| self.shape(shape));
    }

    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Path(data, paint) => {
                put!(self.svg, "<path {} d=\"{data}\"/>\n", attributes(paint))
            }
            Shape::Circle((x, y), radius, paint) => {
                let ([x, y, r], paint) = ([*x, *y, *radius].map(short), attributes(paint));
                put!(self.svg, "<circle cx=\"{x}\" cy=\"{y}\" r=\"{r}\" {paint}/>\n");
            }
            Shape::Text(text) => self.text(text),
            Shape::Group { origin: (x, y), scale, clip, shapes } => {
                // The pictures of one web page share their ids, so this one says all there is to
                // it.
                let clipped = clip.map_or(String::new(), |(width, height)| {
                    self.ids += 1;
                    let id = format!("clip{}-{width}x{height}", self.ids);
                    put!(self.svg, "<clipPath id=\"{id}\"><rect width=\"{width}\" height=\"{height}\"/></clipPath>\n");
                    format!(" clip-path=\"url(#{id})\"")
                });
                put!(
                    self.svg,
                    "<g transform=\"translate({} {}) scale({scale})\"{clipped}>\n",
                    short(*x),
                    short(*y)
                );
                self.shapes(shapes);
                self.svg += "</g>\n";
            }
            Shape::Copies(shapes, places) => {
                self.ids += 1;
                let id = self.ids;
                put!(self.svg, "<defs><g id=\"shape{id}\">\n");
                self.shapes(shapes);
                self.svg += "</g></defs>\n";
                for (x, y) in places {
                    put!(self.svg, "<use xlink:href=\"#shape{id}\" x=\"{x}\" y=\"{y}\"/>\n");
                }
            }
        }
    }
}

pub fn document(Drawing { title, size: (width, height), shapes }: &Drawing) -> String {
    let mut writer = Writer::default();
    put!(
        writer.svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
         font-family=\"Helvetica, Arial, sans-serif\" fill=\"{}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
        Colour::INK
    );
    if let Some(title) = title {
        put!(writer.svg, "<title>{}</title>\n", escape(title));
    }
    put!(writer.svg, "<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n");
    writer.shapes(shapes);
    writer.svg + "</svg>\n"
}
