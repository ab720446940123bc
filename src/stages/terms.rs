super::pending!("terms");
