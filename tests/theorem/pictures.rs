//! Styles and TikZ, for tours and for the reasons that there is none.

use crate::support::run;

fn drawn(arguments: &str) -> String {
    run(arguments).expect_status(0).stdout
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().to_string()).collect()
}

#[test]
fn each_style_changes_what_it_says() {
    let tour = |style: &str| drawn(&format!("tour knight 3x4 --svg - {style}"));
    assert_eq!(tour("").matches("h0").count(), 12, "a dot for each cell");
    assert_eq!(texts(&tour("--style bare")), ["a", "b", "c", "d", "1", "2", "3"]);
    assert!(texts(&tour("--style numbered,bare")).contains(&"12".to_string()));
    assert!(tour("").contains("evenodd") && !tour("--style plain").contains("evenodd"));

    let is_grey = |svg: &str| {
        let mut colours = svg.split("=\"#").skip(1).filter_map(|rest| rest.split('"').next());
        colours.all(|hex| hex == "fff" || hex[..2] == hex[2..4] && hex[..2] == hex[4..])
    };
    assert!(!is_grey(&tour("")) && is_grey(&tour("--style mono")));
    assert!(is_grey(&drawn("tour zebra 8 --svg - --style mono")));
}

#[test]
fn tikz_has_the_words_of_the_svg() {
    for question in ["tour zebra 8", "place queen 5", "theorem knight --rows 3", "graph camel 4x8"]
    {
        let words = texts(&drawn(&format!("{question} --svg -")));
        let tikz = drawn(&format!("{question} --tikz -"));
        assert!(tikz.ends_with("\\end{tikzpicture}\n"), "{tikz}");
        let is_plain = |word: &&String| word.chars().all(char::is_alphanumeric);
        assert!(words.iter().filter(is_plain).all(|word| tikz.contains(&format!("{word}}};"))));
    }
    assert!(texts(&drawn("tour zebra 8 --svg -")).contains(&"moves: the exceptions".to_string()));
}

#[test]
fn a_name_or_a_style_that_does_not_fit_is_refused() {
    run("tour knight 5 --svg out.PDF").expect_error(2, "\"out.svg\"");
    run("tour knight 5 --svg out.tex").expect_error(2, "use --tikz");
    run("tour knight 5 --tikz out.pdf").expect_error(2, "\"out.tex\"");
    run("tour knight 5 --style bare").expect_error(2, "add --svg or --tikz");
    run("tour knight 5 --count --tikz -").expect_error(2, "drop --tikz");
    run("place queen 5 --svg - --style numbered").expect_error(2, "only a tour");
}
