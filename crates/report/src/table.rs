//! Tables whose first column names the rows, and stays in view.

use std::collections::HashMap;

use askama::Template;
use crosslsa_core::{Cell, Table};

use crate::rounded;

/// A text with more bytes than this may wrap.
const LONG_TEXT: usize = 20;
/// So many columns of short cells fit a phone.
const FEW_COLUMNS: usize = 5;

/// A cell as a reader sees it.
pub fn shown(cell: &Cell) -> String {
    match *cell {
        Cell::Real(number) => rounded(number),
        Cell::Flag(flag) => if flag { "yes" } else { "no" }.to_owned(),
        _ => cell.to_string(),
    }
}

#[derive(Clone, Debug, Template)]
#[template(path = "table.html")]
pub(crate) struct TableView {
    table: Table,
    /// Whether each column has numbers, which are set flush right.
    is_numeric: Vec<bool>,
    /// Present if the reader can sort and filter it.
    filters: Option<Vec<Filter>>,
}

/// A choice of one among some values.
#[derive(Clone, Debug)]
struct Filter {
    name: String,
    options: Vec<String>,
    /// The option of each row.
    chosen: Vec<usize>,
}

impl TableView {
    pub fn new(table: &Table) -> Self {
        let has_number = |column: usize| {
            table.rows.iter().any(|row| matches!(row.get(column), Some(Cell::Integer(_) | Cell::Real(_))))
        };
        Self {
            table: table.clone(),
            is_numeric: (0..table.columns.len()).map(has_number).collect(),
            filters: None,
        }
    }

    /// With a filter for each column of `keys` that has more than one value.
    pub fn explorer(table: &Table, keys: &Table) -> Self {
        let filters = (0..keys.columns.len()).map(|column| Filter::new(keys, column));
        Self {
            filters: Some(
                filters
                    .filter(|filter| filter.options.iter().filter(|option| !option.is_empty()).count() > 1)
                    .collect(),
            ),
            ..Self::new(table)
        }
    }

    /// How it copes with a narrow screen: by scrolling, by setting each row as a card, or by fitting as it is.
    fn layout(&self) -> &'static str {
        let is_long = |cell: &Cell| matches!(cell, Cell::Text(text) if text.len() > LONG_TEXT);
        if self.filters.is_some() {
            "explorer"
        } else if self.table.columns.len() > FEW_COLUMNS || self.table.rows.iter().flatten().any(is_long) {
            "cards"
        } else {
            "compact"
        }
    }

    fn class(&self, column: &usize) -> &'static str {
        if self.is_numeric.get(*column) == Some(&true) { "number" } else { "text" }
    }
}

impl Filter {
    fn new(keys: &Table, column: usize) -> Self {
        let mut filter = Self { name: keys.columns[column].clone(), options: Vec::new(), chosen: Vec::new() };
        let mut places = HashMap::new();
        for row in &keys.rows {
            let place = places.entry(row[column].to_string()).or_insert_with_key(|value| {
                filter.options.push(value.clone());
                filter.options.len() - 1
            });
            filter.chosen.push(*place);
        }
        filter
    }
}
