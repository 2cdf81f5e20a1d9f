//! Prints forerun's speed as ratios from one run: `cargo bench --bench ratios [-- study | reuse | scale | order FILE...]`

mod cost;
mod ordering;
mod scale;
mod study;

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let is_wanted = |part: &str| arguments.first().is_none_or(|wanted| wanted == part);
    let scratch = tempfile::tempdir().unwrap();
    println!(
        "Vector instructions: {}",
        forerun::algorithms::Vectors::widest()
    );
    if is_wanted("order") {
        ordering::print_ratios(scratch.path(), arguments.get(1..).unwrap_or_default());
    }
    if is_wanted("scale") {
        scale::print_ratios(scratch.path());
    }
    if is_wanted("reuse") {
        study::print_cost_of_reuse(scratch.path());
    }
    if is_wanted("study") {
        study::print_ratios(scratch.path());
    }
}
