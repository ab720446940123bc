super::pending!("duplicates");
