super::pending!("classes");
