//! Cargo cannot see which files `include_dir!` compiles in.

fn main() {
    println!("cargo::rerun-if-changed=../../languages");
}
