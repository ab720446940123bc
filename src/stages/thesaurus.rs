super::pending!("thesaurus");
