//! A population in a headless Bevy game: its characters are spawned, removed, saved and restored.
//!
//! It plays the game once without a break. Then it saves at every tick, restores each save into a new
//! `App`, and checks that the game goes on exactly as the unbroken one.

mod save;
mod village;

use std::error::Error;

use village::Chronicle;

const TICKS: u64 = 60;

fn main() -> Result<(), Box<dyn Error>> {
    let mut unbroken = village::new_game()?;
    let mut saves = Vec::new();
    for _ in 0..TICKS {
        saves.push(save::write(unbroken.world_mut())?);
        unbroken.update();
    }
    let ending = save::write(unbroken.world_mut())?;

    let chronicle = unbroken.world().resource::<Chronicle>().0.join("\n");
    println!("{chronicle}");
    for deed in ["Guard 3 arrives", "Guard 1 hides", "Guard 3 leaves"] {
        assert!(chronicle.contains(deed), "the game lacks `{deed}`");
    }

    for (tick, bytes) in (0..).zip(&saves) {
        // The definitions are compiled anew, as they would be in another process.
        let mut restored = village::new_game()?;
        save::read(restored.world_mut(), bytes)?;
        (tick..TICKS).for_each(|_| restored.update());
        let its_ending = save::write(restored.world_mut())?;
        assert!(
            its_ending == ending,
            "the game saved at tick {tick} ends otherwise"
        );
    }
    println!("Restored at each of {TICKS} ticks, the game ends as the unbroken one.");
    Ok(())
}
