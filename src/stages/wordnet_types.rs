super::pending!("wordnet_types");
