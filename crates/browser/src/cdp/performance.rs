use super::{Done, commands, received};

commands! {
    "Performance.enable" Enable {} => Done;
    "Performance.getMetrics" GetMetrics {} => Metrics;
}

received! {
    Metrics { metrics: Vec<Metric> }
    Metric { name: String, value: f64 }
}
