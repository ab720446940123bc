//! Cargo cannot see which files `include_dir!` compiles in, so it is told of their folders.

fn main() {
    for folder in ["datasets", "pipelines", "schemas", "web/page"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
