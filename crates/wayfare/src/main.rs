//! The `wayfare` command: runs scenes and level files through the Wayfare libraries.

mod builtin;
mod cli;
mod draft;
mod events;
#[cfg(test)]
mod golden;
#[cfg(all(test, not(target_family = "wasm")))]
mod growth;
mod itinerary;
mod journal;
mod landscape;
mod level;
mod limits;
mod load;
mod mounts;
mod others;
mod output;
mod paths;
mod pushes;
mod render;
mod roadworks;
mod run;
mod save;
mod scene;
mod script;
mod sheet;
mod simulation;
#[cfg(all(test, not(target_family = "wasm")))]
mod town;
mod trace;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command};

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Paths(args) => paths::list(&args),
        Command::Scenes(args) => builtin::show(&args),
        Command::Render(args) => render::render(&args),
    };
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    // With standard error closed too, the exit code is all that is left to say.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<cli::Misuse>() { 2 } else { 1 })
}
