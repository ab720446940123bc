super::pending!("noisy_hypernyms");
