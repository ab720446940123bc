super::pending!("pcz");
