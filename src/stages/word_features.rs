super::pending!("word_features");
