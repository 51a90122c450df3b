//! A drawing as a TikZ picture, which needs no TikZ library.
//!
//! Every place is worked out here, in points, since TeX's own arithmetic is coarse and overflows.

use svgtypes::{SimplePathSegment as Segment, SimplifyingPathParser};

use super::Colour;
use super::shape::{Anchor, Drawing, Face, Paint, Point, Shape, Text};
use crate::kernel::error::{Result, ensure};

/// The points to a pixel, unless the picture would then not fit the text of an article.
const USUAL_SCALE: f64 = 0.75;
const PAGE: Point = (340.0, 540.0);
/// TikZ takes quadratic time over one path.
const SEGMENTS_IN_A_PATH: usize = 100;
/// A longer picture runs TeX out of memory.
const MAX_BYTES: usize = 1_500_000;

/// Text that stays text in LaTeX.
fn escape(text: &str, keeps_spaces: bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => put!(escaped, "\\{c}"),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            // These would join with the next character.
            '-' | '\'' | '`' | '"' => put!(escaped, "{c}{{}}"),
            ' ' if keeps_spaces => escaped.push('~'),
            _ => escaped.push(if c.is_control() { ' ' } else { c }),
        }
    }
    escaped
}

fn colour(Colour([red, green, blue]): Colour) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

/// Where 0,0 is, and the length of a unit, in points.
#[derive(Clone, Copy)]
struct Frame {
    origin: Point,
    scale: f64,
}

impl Frame {
    fn inner(self, (x, y): Point, scale: f64) -> Self {
        let origin = (self.origin.0 + x * self.scale, self.origin.1 + y * self.scale);
        Self { origin, scale: self.scale * scale }
    }

    fn at(self, x: f64, y: f64) -> String {
        let (x, y) = self.inner((x, y), 1.0).origin;
        format!("({x:.2},{y:.2})")
    }

    fn options(self, paint: &Paint) -> String {
        let fill = paint.fill.map(|fill| format!("fill={}", colour(fill)));
        let stroke = paint.stroke.map(|(stroke, width)| {
            format!("draw={},line width={:.3}pt", colour(stroke), width * self.scale)
        });
        let flags = [(paint.is_dashed, "dashed"), (paint.is_even_odd, "even odd rule")];
        let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_string());
        fill.into_iter().chain(stroke).chain(flags).collect::<Vec<_>>().join(",")
    }

    fn path(self, data: &str, paint: &Paint, out: &mut String) {
        let start = format!("\\path[{}]", self.options(paint));
        *out += &start;
        let (mut segments, mut pen) = (0, (0.0, 0.0));
        for segment in SimplifyingPathParser::from(data).flatten() {
            // A path may be broken between its parts, and a mere line anywhere.
            let is_new_part = matches!(segment, Segment::MoveTo { .. });
            let is_line = paint.fill.is_none() && !data.ends_with('z');
            if segments >= SEGMENTS_IN_A_PATH && !paint.is_even_odd && (is_new_part || is_line) {
                put!(out, ";\n{start} {}", self.at(pen.0, pen.1));
                segments = 0;
            }
            let (link, x, y) = match segment {
                Segment::MoveTo { x, y } => (" ".into(), x, y),
                Segment::LineTo { x, y } => ("--".into(), x, y),
                Segment::CurveTo { x1, y1, x2, y2, x, y } => {
                    (format!("..controls{}and{}..", self.at(x1, y1), self.at(x2, y2)), x, y)
                }
                Segment::Quadratic { x1, y1, x, y } => {
                    let control =
                        |(x, y): Point| self.at((x + 2.0 * x1) / 3.0, (y + 2.0 * y1) / 3.0);
                    (format!("..controls{}and{}..", control(pen), control((x, y))), x, y)
                }
                Segment::ClosePath => {
                    *out += " -- cycle";
                    continue;
                }
            };
            segments += 1;
            pen = (x, y);
            put!(out, "{link}{}{}", self.at(x, y), if segments % 8 == 0 { "\n" } else { "" });
        }
        *out += ";\n";
    }

    fn text(self, Text { words, at: (x, y), anchor, size, face }: &Text, out: &mut String) {
        let anchor = match anchor {
            Anchor::Start => "base west",
            Anchor::Middle => "base",
            Anchor::End => "base east",
        };
        let (options, font) = match face {
            Face::Plain => ("", ""),
            Face::Bold => ("", "\\bfseries "),
            Face::Fixed => ("", "\\ttfamily "),
            Face::Backed => (",fill=white,inner sep=.7pt", ""),
        };
        let (scale, words) = (size * self.scale / 10.0, escape(words, *face == Face::Fixed));
        put!(
            out,
            "\\node[anchor={anchor},scale={scale:.3}{options}] at {} {{{font}{words}}};\n",
            self.at(*x, *y)
        );
    }

    fn draw(self, shapes: &[Shape], out: &mut String) -> Result<()> {
        for shape in shapes {
            match shape {
                Shape::Path(data, paint) => self.path(data, paint, out),
                Shape::Circle((x, y), radius, paint) => {
                    let (centre, radius) = (self.at(*x, *y), radius * self.scale);
                    put!(
                        out,
                        "\\path[{}] {centre} circle[radius={radius:.3}pt];\n",
                        self.options(paint)
                    );
                }
                Shape::Text(text) => self.text(text, out),
                Shape::Group { origin, scale, clip: None, shapes } => {
                    self.inner(*origin, *scale).draw(shapes, out)?
                }
                Shape::Group { origin, scale, clip: Some((width, height)), shapes } => {
                    let inner = self.inner(*origin, *scale);
                    let corners = [inner.at(0.0, 0.0), inner.at(*width, *height)];
                    put!(out, "\\begin{{scope}}\n\\clip {};\n", corners.join(" rectangle "));
                    inner.draw(shapes, out)?;
                    *out += "\\end{scope}\n";
                }
                Shape::Copies(shapes, places) => {
                    for &(x, y) in places {
                        self.inner((x as f64, y as f64), 1.0).draw(shapes, out)?;
                    }
                }
            }
            ensure!(
                out.len() <= MAX_BYTES,
                Input,
                Field("svg"),
                "the picture is too large for TeX: draw it with the setting `svg`, and convert that"
            );
        }
        Ok(())
    }
}

pub fn picture(Drawing { size: (width, height), shapes, .. }: &Drawing) -> Result<String> {
    let scale = USUAL_SCALE.min(PAGE.0 / width).min(PAGE.1 / height);
    let frame = Frame { origin: (0.0, 0.0), scale };
    let mut out = format!(
        "% Use \\usepackage{{tikz}}, and \\input this file.\n\
         \\begin{{tikzpicture}}[x=1pt,y=-1pt,line cap=round,line join=round,inner sep=0pt,outer sep=0pt,\n  \
         font=\\sffamily\\fontsize{{10}}{{12}}\\selectfont]\n\
         \\useasboundingbox (0,0) rectangle {};\n",
        frame.at(*width, *height)
    );
    frame.draw(shapes, &mut out)?;
    Ok(out + "\\end{tikzpicture}\n")
}
