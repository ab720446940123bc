super::pending!("sense_graph");
