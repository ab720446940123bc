super::pending!("import");
