//! Lists a crate's public items from rustdoc's JSON, or checks that a listing still holds.

mod listing;

use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

fn main() -> Result<()> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [json] => {
            listing::of(json)?
                .iter()
                .for_each(|line| println!("{line}"));
            Ok(())
        }
        [json, released] => check(json, released),
        _ => bail!("usage: api RUSTDOC.json [RELEASED.txt]"),
    }
}

/// Fails unless every line of the file `released` is still true.
fn check(json: &str, released: &str) -> Result<()> {
    let promised = fs::read_to_string(released).with_context(|| released.to_owned())?;
    ensure!(!promised.is_empty(), "{released} lists nothing");
    let mut today = listing::of(json)?;
    // A function may become `const`, and a type that had no stated layout may get one.
    let plain = today.iter().map(|line| {
        (line.replace("pub const fn ", "pub fn "))
            .replace("#[repr(C)] ", "")
            .replace("#[repr(transparent)] ", "")
    });
    today.extend(plain.collect::<Vec<_>>());

    let broken: Vec<_> = promised
        .lines()
        .filter(|line| !today.contains(*line))
        .collect();
    ensure!(
        broken.is_empty(),
        "{released}: removed or changed since the release:\n  {}",
        broken.join("\n  ")
    );
    println!("{released}: all {} lines hold", promised.lines().count());
    Ok(())
}
