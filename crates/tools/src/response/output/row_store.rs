//! Holds a table's rows, of which only the newest stay in memory.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    path::PathBuf,
};

use serde_json::Value;

use super::write_lines;

const MAX_BYTES_IN_MEMORY: usize = 2 << 20;

/// The default one keeps every row in memory.
#[derive(Debug, Default)]
pub struct RowStore {
    /// Where the file is made. `None` also after a failure to write it, so that a full disk loses no row.
    folder: Option<PathBuf>,
    /// The oldest rows, as lines of JSON. It has no name, so the system deletes it even if the hub is killed.
    file: Option<File>,
    rows_in_file: usize,
    /// The new values of rows in the file, by their index.
    replaced: HashMap<usize, Vec<Value>>,
    newest: Vec<Vec<Value>>,
    newest_bytes: usize,
}

impl RowStore {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// An empty store that uses the same folder.
    pub fn new_like(&self) -> Self {
        Self { folder: self.folder.clone(), ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.rows_in_file + self.newest.len()
    }

    pub fn push(&mut self, row: Vec<Value>) {
        self.newest_bytes += bytes_of(&row);
        self.newest.push(row);
        if self.newest_bytes > MAX_BYTES_IN_MEMORY
            && let Err(error) = self.move_to_file()
        {
            tracing::warn!("rows stay in memory, since their temporary file cannot be written: {error}");
            self.folder = None;
        }
    }

    /// The newer half stays, because those are the rows that a page may still change.
    fn move_to_file(&mut self) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(folder)?),
        };
        file.seek(io::SeekFrom::End(0))?;
        let (mut out, moved) = (BufWriter::new(file), self.newest.len().div_ceil(2));
        write_lines(&self.newest[..moved], &mut out).and_then(|()| out.flush())?;
        self.newest.drain(..moved);
        self.rows_in_file += moved;
        self.newest_bytes = self.newest.iter().map(|row| bytes_of(row)).sum();
        Ok(())
    }

    pub fn replace(&mut self, index: usize, row: Vec<Value>) {
        match index.checked_sub(self.rows_in_file) {
            Some(index) => self.newest[index] = row,
            None => drop(self.replaced.insert(index, row)),
        }
    }

    /// Every row in order. The file has one position, so a new iterator spoils an earlier one.
    pub fn iter(&self) -> impl Iterator<Item = io::Result<Vec<Value>>> {
        let lines = self.file.iter().flat_map(|mut file| {
            let failure = file.rewind().err().map(Err);
            failure.into_iter().chain(BufReader::new(file).lines())
        });
        let in_file = lines.take(self.rows_in_file).enumerate().map(|(index, line)| match self.replaced.get(&index) {
            Some(row) => line.map(|_| row.clone()),
            None => Ok(serde_json::from_str(&line?)?),
        });
        in_file.chain(self.newest.iter().cloned().map(Ok))
    }
}

/// The memory that these cells take.
pub fn bytes_of(cells: &[Value]) -> usize {
    let content = |cell: &Value| cell.as_str().map(str::len).or_else(|| Some(bytes_of(cell.as_array()?)));
    size_of_val(cells) + cells.iter().filter_map(content).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn rows_come_back_in_order_with_their_changes_whether_or_not_the_file_can_be_made() {
        let folder = tempfile::tempdir().unwrap();
        for (path, can_write) in [(folder.path().to_owned(), true), (folder.path().join("missing"), false)] {
            let (mut store, mut expected) = (RowStore::in_folder(path), Vec::new());
            for n in 0..600 {
                expected.push(vec![json!(format!("{n}\n{}", "é".repeat(5000))), json!(null), json!(["a", "b"])]);
                store.push(expected[n].clone());
                if n % 50 == 0 {
                    expected[n / 3][1] = json!("changed");
                    store.replace(n / 3, expected[n / 3].clone());
                    assert_eq!(store.iter().next().unwrap().unwrap(), expected[0]);
                }
            }
            assert_eq!(store.newest_bytes <= MAX_BYTES_IN_MEMORY, can_write);
            assert!(store.iter().map(Result::unwrap).eq(expected));
        }
    }
}
