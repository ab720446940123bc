super::pending!("wordnet_links");
