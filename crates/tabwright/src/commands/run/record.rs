/// A row of a file that is not blank, before it is known whether it is a title, the header or data.
#[derive(Debug, Clone, Default)]
pub struct Record {
    /// The line where it starts, or its row number in a sheet.
    pub line: u64,
    pub cells: Vec<String>,
    /// The cells whose value is not known, by index, each with the reason and the remedy.
    pub unreadable: Vec<(usize, String)>,
}

impl Record {
    pub fn clean(cell: &str) -> String {
        cell.trim().replace("\r\n", "\n")
    }

    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    pub fn copy_cell(&mut self, from: &Self, index: usize) {
        self.cells.resize(self.cells.len().max(index + 1), String::new());
        self.cells[index] = from.cell(index).into();
        self.unreadable.extend(from.unreadable.iter().filter(|(at, _)| *at == index).cloned());
    }

    /// The number of cells up to the last that is filled.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }
}
