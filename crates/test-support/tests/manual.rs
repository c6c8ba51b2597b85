//! That no Rust example in the manual escapes the doctests.

use std::fs;
use std::path::Path;

const LIST: &str = include_str!("../src/lib.rs");

/// What follows the opening fence of each block that rustdoc takes for Rust.
fn rust_blocks(page: &str) -> Vec<&str> {
    let fences = page
        .lines()
        .filter_map(|line| line.trim().strip_prefix("```"));
    let is_rust = |tags: &&str| {
        let known = [
            "",
            "rust",
            "ignore",
            "no_run",
            "compile_fail",
            "should_panic",
        ];
        tags.split([',', ' '])
            .next()
            .is_some_and(|tag| known.contains(&tag))
    };
    fences.step_by(2).filter(is_rust).collect()
}

/// Why some example on a page does not run, if one does not.
fn fault(name: &str, page: &str) -> Option<String> {
    let blocks = rust_blocks(page);
    let entry = format!("#[doc = include_str!(\"../../../{name}\")]");
    if !blocks.is_empty() && !LIST.lines().any(|line| line == entry) {
        return Some(format!(
            "{name} has a Rust example: add it to `Manual` in test-support"
        ));
    }
    let is_idle = |tags: &&str| tags.contains("ignore") || tags.contains("no_run");
    let tags = blocks.into_iter().find(is_idle)?;
    Some(format!(
        "{name} has an example marked `{tags}`, which does not run"
    ))
}

#[test]
fn every_rust_example_in_the_manual_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut names = vec!["README.md".to_owned(), "docs".to_owned()];
    while let Some(name) = names.pop() {
        let path = root.join(&name);
        if path.is_dir() {
            for entry in path.read_dir().unwrap() {
                names.push(format!("{name}/{}", entry.unwrap().file_name().display()));
            }
        } else if name.ends_with(".md") {
            assert_eq!(fault(&name, &fs::read_to_string(path).unwrap()), None);
        }
    }
}

#[test]
fn an_example_that_would_not_run_is_found() {
    let block = |tags| format!("```sh\nls\n```\n\n```{tags}\nlet a = 1;\n```\n");
    assert!(fault("docs/unlisted.md", &block("rust")).is_some());
    assert!(fault("docs/unlisted.md", &block("")).is_some());
    assert!(fault("docs/unlisted.md", &block("toml")).is_none());
    assert!(fault("README.md", &block("rust,no_run")).is_some());
    assert!(fault("README.md", &block("ignore")).is_some());
    assert!(fault("README.md", &block("rust")).is_none());
}
