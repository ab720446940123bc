super::pending!("hypernyms");
