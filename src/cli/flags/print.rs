//! The forms in which one answer can be shown.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::output;
use crate::format::picture::{Picture, Style};
use crate::kernel::error::{Result, bail, ensure};

/// The endings of pictures that we do not write.
const OTHER_FORMATS: [&str; 10] =
    ["pdf", "png", "jpg", "jpeg", "gif", "webp", "eps", "ps", "tif", "tiff"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum StyleName {
    /// No title or prose
    Bare,
    /// Black, white and greys
    Mono,
    /// Each cell of a tour has its number
    Numbered,
    /// No chequering
    Plain,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub struct PrintFlags {
    /// Print JSON: one object, or one a line for a list
    #[arg(long)]
    pub json: bool,
    /// Draw the solution, or the reason that there is none
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The same picture as --svg, for LaTeX
    #[arg(long, value_name = "FILE")]
    tikz: Option<PathBuf>,
    /// How to draw it: any of these, with commas between
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    style: Vec<StyleName>,
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|each| own.eq_ignore_ascii_case(each)))
}

impl PrintFlags {
    pub fn pictures(&self) -> impl Iterator<Item = &Path> {
        self.svg.iter().chain(&self.tikz).map(PathBuf::as_path)
    }

    /// The flag that asks for a picture, if one does.
    pub fn picture_flag(&self) -> Option<&'static str> {
        self.svg.as_ref().map(|_| "--svg").or(self.tikz.as_ref().map(|_| "--tikz"))
    }

    /// Refuses a picture, of something that has none for this reason.
    pub fn refuse_picture(&self, why: &str) -> Result<()> {
        self.picture_flag().map_or(Ok(()), |flag| bail!(Input, "{why}: drop {flag}"))
    }

    /// Refuses the style `numbered`, for a picture that can show no tour.
    pub fn refuse_numbers(&self) -> Result<()> {
        let is_numbered = self.style.contains(&StyleName::Numbered);
        ensure!(!is_numbered, Input, "only a tour is numbered: drop numbered from --style");
        Ok(())
    }

    /// Whether a picture goes to standard output, in place of the text.
    pub fn draws_on_stdout(&self) -> bool {
        self.pictures().any(output::is_stdout)
    }

    /// Writes the picture in each form that is asked for.
    pub fn draw(&self, picture: impl FnOnce() -> Result<Picture>) -> Result<()> {
        if self.picture_flag().is_none() {
            return Ok(());
        }
        let [bare, mono, numbered, plain] =
            [StyleName::Bare, StyleName::Mono, StyleName::Numbered, StyleName::Plain]
                .map(|name| self.style.contains(&name));
        let (picture, style) = (picture()?, Style { bare, mono, numbered, plain });
        let svg = self.svg.as_ref().map(|path| output::write_file(path, &picture.svg(style)));
        let tikz = self.tikz.as_ref().map(|path| output::write_file(path, &picture.tikz(style)?));
        svg.into_iter().chain(tikz).collect()
    }

    /// Refuses a name that promises another format than the file would have.
    fn require_fitting_names(&self) -> Result<()> {
        if let Some(path) = &self.svg {
            ensure!(
                !has_ending(path, &["tex", "tikz"]),
                Input,
                "--svg writes SVG: for {path:?}, use --tikz"
            );
            ensure!(
                !has_ending(path, &OTHER_FORMATS),
                Input,
                "--svg writes SVG, which {path:?} would hide: name it {:?} and convert that, as rsvg-convert does, or use --tikz for LaTeX",
                path.with_extension("svg")
            );
        }
        if let Some(path) = &self.tikz {
            ensure!(
                !has_ending(path, &["svg"]),
                Input,
                "--tikz writes LaTeX: for {path:?}, use --svg"
            );
            ensure!(
                !has_ending(path, &OTHER_FORMATS),
                Input,
                "--tikz writes LaTeX, which {path:?} would hide: name it {:?}, and \\input that in a document",
                path.with_extension("tex")
            );
        }
        Ok(())
    }

    /// Refuses outputs that cannot be written or would overwrite each other. `others` are the
    /// command's further files.
    pub fn require_writable(&self, others: &[&Path]) -> Result<()> {
        ensure!(
            self.style.is_empty() || self.picture_flag().is_some(),
            Input,
            "--style is for a picture: add --svg or --tikz"
        );
        self.require_fitting_names()?;
        let paths: Vec<&Path> = self.pictures().chain(others.to_vec()).collect();
        let streams = paths.iter().filter(|path| output::is_stdout(path)).count();
        ensure!(
            streams + usize::from(self.json) <= 1,
            Input,
            "two outputs would share standard output: give one of them a file"
        );
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into());
        for (place, path) in paths.iter().enumerate() {
            ensure!(
                *path == Path::new("/dev/null")
                    || paths[..place].iter().all(|other| absolute(other) != absolute(path)),
                Input,
                "two outputs would be written to {path:?}: give each its own file"
            );
            output::require_writable(path)?;
        }
        Ok(())
    }
}
