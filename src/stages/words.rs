super::pending!("words");
