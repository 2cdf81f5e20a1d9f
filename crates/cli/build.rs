//! The binary embeds these folders, and Cargo would not otherwise see a file added to them.

fn main() {
    for folder in ["data", "experiments"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
