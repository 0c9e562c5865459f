//! Results as tables and as JSON.
//!
//! A missed target is reported, not an error: timings depend on the machine's load.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::Serialize;

/// A metric's name, and the decimals that a table gives it.
pub type Metric = (&'static str, usize);
/// A subject, and its value of each metric.
pub type Row = (&'static str, Vec<f64>);

/// Cases that have the same metrics.
pub struct Table {
    metrics: Vec<Metric>,
    /// Says what the standings compare.
    heading: &'static str,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    rows: Vec<Row>,
    standing: Option<String>,
}

#[derive(Serialize)]
struct Record<'a> {
    case: &'a str,
    subject: &'static str,
    metric: &'static str,
    value: f64,
}

impl Table {
    pub fn new(metrics: &[Metric], heading: &'static str) -> Self {
        Self { metrics: metrics.into(), heading, cases: Vec::new() }
    }

    /// Adds a case, with a line that compares its subjects where those that it takes have run.
    pub fn add(&mut self, name: &str, rows: Vec<Row>, standing: Option<String>) {
        self.cases.push(Case { name: name.into(), rows, standing });
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let left = self.cases.iter().map(|case| case.name.len() + 2).fold(16, usize::max);
        write!(f, "{:left$}{:24}", "case", "subject")?;
        let width = |metric: &str| metric.len().max(10) + 2;
        self.metrics.iter().try_for_each(|(metric, _)| write!(f, "{metric:>0$}", width(metric)))?;
        for case in &self.cases {
            for (subject, values) in &case.rows {
                write!(f, "\n{:left$}{subject:24}", case.name)?;
                values
                    .iter()
                    .zip(&self.metrics)
                    .try_for_each(|(value, (metric, decimals))| write!(f, "{value:>0$.decimals$}", width(metric)))?;
            }
            writeln!(f)?;
        }
        let standings: Vec<_> =
            self.cases.iter().filter_map(|case| Some((&case.name, case.standing.as_ref()?))).collect();
        if !standings.is_empty() {
            writeln!(f, "\n{}", self.heading)?;
        }
        standings.iter().try_for_each(|(case, standing)| writeln!(f, "{case:left$}{standing}"))
    }
}

/// A subject's value of the metric at this place, where it has run.
pub fn value(rows: &[Row], subject: &str, metric: usize) -> Option<f64> {
    rows.iter().find(|row| row.0 == subject).map(|row| row.1[metric])
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "missed" }
}

pub fn text(tables: &[Table]) -> String {
    tables.iter().filter(|table| !table.cases.is_empty()).map(Table::to_string).collect::<Vec<_>>().join("\n")
}

pub fn write_json(tables: &[Table], path: &Path) -> Result<()> {
    let mut records = Vec::new();
    for table in tables {
        for case in &table.cases {
            for &(subject, ref values) in &case.rows {
                let record = |(&(metric, _), &value)| Record { case: &case.name, subject, metric, value };
                records.extend(table.metrics.iter().zip(values).map(record));
            }
        }
    }
    let json = serde_json::to_string_pretty(&records)? + "\n";
    fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))
}
