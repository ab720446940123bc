super::pending!("sentences");
