super::pending!("sense_clues");
