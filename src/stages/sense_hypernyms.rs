super::pending!("sense_hypernyms");
