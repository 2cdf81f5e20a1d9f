//! The geometry of figures: their size, their text, and what tells their series apart in grey.

use std::collections::BTreeSet;

use resvg::usvg;

use crate::lab::{Lab, number};
use crate::subjects::lab;

/// Each width, with its inches across and the most that it may have down.
const SHEETS: [(&str, f32, f32); 3] = [
    ("column", 3.167, 6.84),
    ("page", 7.0, 7.84),
    ("narrow-page", 5.467, 6.84),
];

pub const SWEEP: &str = "[[algorithm]]\nkind = 'genetic'\ngenerations = 2\npopulation = [2, 3, 4, 5]\nmutation_probability = [0.1, 0.2, 0.3, 0.4]\n";

/// Two algorithms whose labels of 250 characters differ only near their end.
pub fn endless_labels() -> String {
    format!(
        "[[algorithm]]\nkind = 'fast'\nlabel = '{}'\nhash_seed = [1, 2]\nselection = ['pairwise']\non = ['coverage']\nties = ['largest-then-random']\n",
        "very long ".repeat(20),
    )
}

/// A figure of each kind, named after it.
pub fn figures(kinds: &[&str], rest: &str) -> String {
    let figure = |kind| format!("[[figure]]\nname = '{kind}'\nkind = '{kind}'\n{rest}\n");
    kinds.iter().map(figure).collect()
}

fn leaves<'a>(group: &'a usvg::Group, found: &mut Vec<&'a usvg::Node>) {
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => leaves(inner, found),
            leaf => found.push(leaf),
        }
    }
}

fn parsed(svg: &str) -> usvg::Tree {
    let mut options = usvg::Options::default();
    options
        .fontdb_mut()
        .load_font_data(dejavu::sans::regular().into());
    usvg::Tree::from_str(svg, &options).unwrap()
}

/// Each text with the box around its ink.
fn labels(tree: &usvg::Tree) -> Vec<(String, usvg::Rect)> {
    let mut nodes = Vec::new();
    leaves(tree.root(), &mut nodes);
    let label = |node: &usvg::Node| match node {
        usvg::Node::Text(text) => Some((
            text.chunks()[0].text().to_owned(),
            text.flattened()
                .bounding_box()
                .transform(text.abs_transform())?,
        )),
        _ => None,
    };
    nodes.into_iter().filter_map(label).collect()
}

/// A PDF's width and height, in inches.
fn inches(pdf: &[u8]) -> [f32; 2] {
    let text = String::from_utf8_lossy(pdf);
    let corners = text.split("/MediaBox [0 0 ").nth(1).unwrap();
    let mut numbers = corners.split([' ', ']']);
    [(); 2].map(|()| numbers.next().unwrap().parse::<f32>().unwrap() / 72.0)
}

/// Checks that all text is on the page, apart, and of 7 pt or more at the size of the PDF.
fn assert_legible(name: &str, svg: &str, pdf: &[u8]) {
    let tree = parsed(svg);
    let points_a_unit = 72.0 * inches(pdf)[0] / tree.size().width();
    let mut nodes = Vec::new();
    leaves(tree.root(), &mut nodes);
    for node in nodes {
        if let usvg::Node::Text(text) = node {
            let size = text.chunks()[0].spans()[0].font_size().get();
            let scale = text.abs_transform().get_scale().1;
            assert!(size * scale * points_a_unit >= 7.0, "{name}: {size}");
        }
    }
    let (labels, page) = (labels(&tree), tree.size());
    assert!(!labels.is_empty());
    for (position, (text, area)) in labels.iter().enumerate() {
        assert!(
            area.left().min(area.top()) >= 0.0
                && area.right() <= page.width()
                && area.bottom() <= page.height(),
            "{name}: {text}"
        );
        let overlapping = labels[..position].iter().find(|(_, other)| {
            area.intersect(other)
                .is_some_and(|both| both.width().min(both.height()) > 1.0)
        });
        assert_eq!(overlapping, None, "{name}: {text}");
    }
}

/// Draws the figures of `s.toml` at each width, into a folder of that name.
fn assert_drawn_at_each_width(lab: &Lab, names: &[&str]) {
    lab.run("run s.toml --shard 1/1 --out rows");
    for (width, across, most_down) in SHEETS {
        lab.write(
            "w.toml",
            format!("width = '{width}'\n{}", lab.read("s.toml")),
        );
        lab.run(&format!("report rows --spec w.toml --out {width}"));
        let files = lab.files(&format!("{width}/figures"));
        for name in names {
            assert!(files.contains_key(&format!("{name}.pdf")), "{name}");
        }
        for stem in files.keys().filter_map(|name| name.strip_suffix(".pdf")) {
            let (name, pdf) = (
                format!("{width}/figures/{stem}.svg"),
                &files[&format!("{stem}.pdf")],
            );
            let size = inches(pdf);
            assert!(
                (size[0] - across).abs() < 1e-3 && size[1] <= most_down,
                "{name}: {size:?}"
            );
            assert_legible(&name, &lab.read(&name), pdf);
        }
    }
}

const FIRST: &str = "where = { subject = 'a-project-with-a-rather-long-name-00' }";

#[test]
fn figures_of_many_subjects_and_long_labels_are_legible_at_each_width() {
    let kinds = ["boxplot", "heatmap", "critical-difference"];
    // A diagram of ranks cannot be split, and a column has no room for all these labels.
    let fewer = "unit = 'subject'\nwhere = { algorithm = ['additional', 'genetic'] }";
    let drawn = [
        figures(&kinds[..2], "unit = 'subject'"),
        figures(&kinds[2..], fewer),
        figures(&["coverage"], FIRST),
        "[[figure]]\nname = 'endless'\nkind = 'critical-difference'\nunit = 'subject'\nwhere = { algorithm = 'fast' }\n".into(),
    ];
    let lab = lab(
        14,
        "",
        &format!("{SWEEP}{}{}", endless_labels(), drawn.concat()),
    );
    assert_drawn_at_each_width(&lab, &kinds);
    let boxplot = parsed(&lab.read("page/figures/boxplot.svg"));
    let lines = labels(&boxplot).into_iter().map(|(text, _)| text);
    let shortened = BTreeSet::from_iter(lines.filter(|line| line.contains("…#")));
    assert_eq!(shortened.len(), 2, "{shortened:?}");
    let said = lab.run("report page").err;
    for warning in [
        "lacks 字 (U+5B57)",
        "`boxplot` leaves out the middle",
        "further tabulars",
    ] {
        assert!(said.contains(warning), "{said}");
    }
}

#[test]
fn a_sweeps_labels_are_whole_and_no_figure_loses_its_name_to_a_page() {
    let sweep = format!("{SWEEP}crossover_probability = [0.6, 0.9]\n");
    let drawn = figures(&["boxplot"], "width = 'column'\nunit = 'subject'");
    let other = "[[figure]]\nname = 'boxplot-2'\nkind = 'heatmap'\n";
    let lab = lab(2, "", &format!("{sweep}{drawn}{other}"));
    let said = lab.run("run s.toml --out out").err;
    assert!(said.contains("`boxplot` goes on in boxplot-3"), "{said}");
    assert!(!said.contains("the middle"), "{said}");
    assert_eq!(inches(&lab.files("out/figures")["boxplot-2.pdf"])[0], 7.0);
}

#[test]
fn figures_of_orders_are_legible_at_each_width() {
    let search = "[[algorithm]]\nkind = 'genetic'\ngenerations = 3\npopulation = 4\n[landscape]\nclimbs = 3\n";
    let example = "[[example]]\nname = 'example'\ntests = { A = [1, 2, 3, 6, 7, 8], B = [1, 2, 3, 4], C = [5, 6, 7, 8] }\norders = [['A', 'B', 'C'], ['B', 'C', 'A']]\n";
    let of_one = ["convergence", "landscape", "failures"];
    let of_all = ["boxplot", "time-by-size"];
    let drawn = [
        figures(&of_one, FIRST),
        figures(&of_all, ""),
        figures(&["means"], "x = 'subject'"),
    ];
    let lab = lab(
        4,
        "metrics = ['apxc', 'first-failure']",
        &format!("{search}{example}{}", drawn.concat()),
    );
    assert_drawn_at_each_width(
        &lab,
        &[&of_one[..], &of_all, &["means", "example"]].concat(),
    );
    // One panel has all subjects, and no name is left out of its axis.
    assert!(!lab.path("column/figures/means-2.svg").exists());
    let means = lab.read("column/figures/means.svg");
    assert!((0..4).all(|subject| means.contains(&format!("0{subject}\n"))));
}

#[test]
fn figures_of_subsets_fronts_and_replays_are_legible_at_each_width() {
    let subsets = "task = 'subset'\nmetrics = ['fault-loss', 'time-saved']\nbudget = [0.1, 0.5]";
    let fronts = "task = 'front'\nobjectives = ['tests', 'coverage', 'failed-before']";
    for (top, kinds) in [
        (subsets, &["budgets", "savings"][..]),
        (fronts, &["fronts"]),
    ] {
        let lab = lab(1, top, &figures(kinds, ""));
        lab.edit("s.toml", "each =", "unit_costs = true\neach =");
        assert_drawn_at_each_width(&lab, kinds);
    }
    let lab = Lab::new();
    let build =
        |build| format!("{build},a,passed,1\n{build},b,failed,{build}\n{build},c,passed,2\n");
    lab.write(
        "h.csv",
        format!(
            "build,test,verdict,duration\n{}",
            String::from_iter((1..9).map(build))
        ),
    );
    let replay = "[[subject]]\nname = 'h'\nhistory = 'h.csv'\n[suites.builds]\nmethod = 'replay'\n[[algorithm]]\nkind = 'random'\n";
    lab.write("s.toml", replay.to_owned() + &figures(&["history"], ""));
    assert_drawn_at_each_width(&lab, &["history"]);
}

#[test]
fn a_figure_has_its_own_width_or_the_specs_or_that_which_suits_its_panels() {
    let drawn = figures(&["coverage"], FIRST) + &figures(&["boxplot"], "");
    let lab = lab(2, "", &drawn);
    let widths = || {
        lab.run("run s.toml --out out");
        let files = lab.files("out/figures");
        ["coverage.pdf", "boxplot.pdf"].map(|name| inches(&files[name])[0].round())
    };
    assert_eq!(widths(), [3.0, 7.0]);
    lab.write(
        "s.toml",
        format!(
            "width = 'narrow-page'\n{}width = 'column'",
            lab.read("s.toml")
        ),
    );
    assert_eq!(widths(), [5.0, 3.0]);
}

/// The paths of a figure.
fn paths(tree: &usvg::Tree) -> Vec<&usvg::Path> {
    let mut nodes = Vec::new();
    leaves(tree.root(), &mut nodes);
    let paths = nodes.into_iter().filter_map(|node| match node {
        usvg::Node::Path(path) => Some(&**path),
        _ => None,
    });
    paths.collect()
}

#[test]
fn the_lines_of_a_legend_differ_without_their_colours() {
    let lab = lab(
        1,
        "",
        &(SWEEP.to_owned() + &figures(&["coverage"], "width = 'column'")),
    );
    lab.edit("s.toml", "[2, 3, 4, 5]", "[2, 3]");
    lab.run("run s.toml --out out");
    let tree = parsed(&lab.read("out/figures/coverage.svg"));
    let mut looks = BTreeSet::new();
    for (text, area) in labels(&tree) {
        if !["(μ", "original", "random", "genetic"]
            .iter()
            .any(|it| text.starts_with(it))
        {
            continue;
        }
        let is_beside = |path: &&usvg::Path| {
            let own = path.bounding_box();
            (area.left() - 135.0..area.left()).contains(&own.left())
                && (area.top() - 10.0..area.bottom() + 10.0).contains(&own.top())
        };
        let look = |path: &usvg::Path| {
            let (own, white) = (
                path.bounding_box(),
                usvg::Paint::Color(usvg::Color::white()),
            );
            let is_hollow = path.fill().is_some_and(|fill| *fill.paint() == white);
            (
                path.data().len(),
                own.width() as u32,
                own.height() as u32,
                is_hollow,
            )
        };
        let sample = Vec::from_iter(paths(&tree).into_iter().filter(is_beside).map(look));
        assert!(sample.len() >= 3 && looks.insert(sample), "{text}");
    }
    assert_eq!(looks.len(), 11);
}

#[test]
fn a_boxs_edges_lie_at_its_hinges() {
    let lab = lab(
        1,
        "",
        "[[figure]]\nname = 'box'\nkind = 'boxplot'\nscale = 'linear'\nwhere = { algorithm = 'random' }\n",
    );
    lab.run("run s.toml --out out");
    let mut scores = Vec::from_iter(
        lab.rows("out/runs.csv")
            .iter()
            .filter(|run| run["algorithm"] == "random")
            .map(|run| 100.0 * number(run, "apxc")),
    );
    scores.sort_by(f64::total_cmp);
    let svg = lab.read("out/figures/box.svg");
    let tree = parsed(&svg);
    let ticks = Vec::from_iter(labels(&tree).into_iter().filter_map(|(text, area)| {
        Some((
            text.parse::<f64>().ok()?,
            f64::from(area.left() + area.right()) / 2.0,
        ))
    }));
    let [(low, left), .., (high, right)] = ticks[..] else {
        panic!("two ticks")
    };
    let mut nodes = Vec::new();
    leaves(tree.root(), &mut nodes);
    let shaded = nodes
        .iter()
        .map(|node| node.abs_bounding_box())
        .find(|area| area.height() == 34.0 && area.width() > 0.0)
        .unwrap();
    for (edge, hinge) in [
        (shaded.left(), scores[2].midpoint(scores[3])),
        (shaded.right(), scores[8].midpoint(scores[9])),
    ] {
        assert!(
            (f64::from(edge) - (left + (hinge - low) / (high - low) * (right - left))).abs() < 4.0,
            "{edge} for {hinge}"
        );
    }
}
