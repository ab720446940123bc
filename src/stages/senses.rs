super::pending!("senses");
