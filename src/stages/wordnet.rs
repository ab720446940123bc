super::pending!("wordnet");
