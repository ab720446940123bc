super::pending!("class_labels");
