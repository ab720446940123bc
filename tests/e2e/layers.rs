//! Imports point down, as `docs/architecture.md` says.

use std::path::Path;

#[test]
fn no_module_imports_from_a_layer_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').nth(1).unwrap());
    let layers: Vec<Vec<&str>> = rows.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect();
    let layer = |module: &str| {
        layers.iter().position(|layer| layer.contains(&module)).unwrap_or_else(|| panic!("`{module}` has no layer"))
    };
    let mut imports = 0;
    for file in walkdir::WalkDir::new(root.join("src"))
        .min_depth(2)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let module = file.path().strip_prefix(root.join("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        for path in std::fs::read_to_string(file.path()).unwrap().split("crate::").skip(1) {
            let imported = path.split(|letter: char| !letter.is_alphabetic()).next().unwrap();
            assert!(layer(imported) >= layer(module), "{} imports `{imported}`", file.path().display());
            imports += 1;
        }
    }
    assert!(imports > 100);
}
