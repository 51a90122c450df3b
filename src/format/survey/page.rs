//! A survey as one self-contained page: a board's square leads to its tour, or to why it has none.

use super::{Mark, Table, mark};
use crate::api::batch::survey::{Entry, Standing};
use crate::format::picture::{self, Style, escape};
use crate::kernel::error::Result;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

fn square(entry: &Entry) -> String {
    let (name, Mark { letter, meaning, colour }) = (entry.name(), mark(entry.standing()));
    format!(
        r##"<td><a href="#{name}" style="background:{colour}" title="{name}: {meaning}" aria-label="{name}: {meaning}">{letter}</a></td>"##
    )
}

/// The pictures that show a board's standing. A template costs the browser little until it is used.
fn details(entry: &Entry) -> Result<String> {
    let shown = match entry.standing() {
        Standing::Closed => vec![&entry.closed],
        Standing::None => vec![&entry.open],
        _ => vec![&entry.open, &entry.closed],
    };
    let pictures: String = shown
        .into_iter()
        .map(|answer| Ok(picture::answer(answer)?.svg(Style::default())))
        .collect::<Result<_>>()?;
    let (name, meaning) = (entry.name(), mark(entry.standing()).meaning);
    Ok(format!("<template id=\"board-{name}\"><h2>{name}: {meaning}</h2>\n{pictures}</template>\n"))
}

pub fn page(table: &Table) -> Result<String> {
    let title = escape(&table.title());
    let mut grid = "<tr><td></td>".to_string();
    grid.extend(table.cols().map(|cols| format!("<th scope=\"col\">{cols}</th>")));
    for rows in table.rows() {
        grid += &format!("</tr>\n<tr><th scope=\"row\">{rows}</th>");
        grid.extend(
            table.cols().map(|cols| table.entry(rows, cols).map_or("<td></td>".into(), square)),
        );
    }
    let key = |(mark, text): (Mark, String)| {
        format!("<span style=\"background:{}\">{text}</span> ", mark.colour)
    };
    let legend: String = table.legend().map(key).collect();
    let findings =
        table.findings().iter().map(|finding| escape(finding)).collect::<Vec<_>>().join("<br>\n");
    let templates: String = table.entries.iter().map(details).collect::<Result<_>>()?;
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<h1>{title}</h1>
<main>
<section id="survey">
<p class="legend">{legend}</p>
<div class="grid"><table>
<caption>Ranks down, files across</caption>
{grid}</tr>
</table></div>
<p>{findings}</p>
</section>
<section id="board" aria-live="polite">
<p>Click a board to see its tour, or why it has none.</p>
<noscript><p>That needs JavaScript.</p></noscript>
</section>
</main>
{templates}<script>
{SCRIPT}</script>
</body>
</html>
"#
    ))
}
