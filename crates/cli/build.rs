// The binary embeds these folders, and Cargo would not otherwise see a file added to them.
fn main() {
    println!("cargo::rerun-if-changed=data\ncargo::rerun-if-changed=experiments");
}
