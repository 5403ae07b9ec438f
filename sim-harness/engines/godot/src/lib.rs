//! Affect's scenarios in Godot 4: the nodes `AffectSimulation` and `AffectCharacter`.
//!
//! The doc comments of those two, and of their members, are what Godot's editor shows as help.

mod body;
mod character;
mod files;
mod game;
mod rays;
mod signals;
mod simulation;
mod units;
mod walk;

/// The error's text is what the script gets.
type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[allow(unsafe_code)]
mod entry_point {
    use godot::prelude::*;

    struct Affect;

    // SAFETY: Godot's API is used only through the `godot` crate's safe calls, and on Godot's main thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Affect {}
}
