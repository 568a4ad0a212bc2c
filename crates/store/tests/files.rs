use std::{fs, thread, time::Duration};

use tabwright_store::{Home, files};

#[test]
fn a_file_is_replaced_although_another_program_has_it_open_for_a_moment() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(&folder).unwrap();
    let path = home.path().join("file");
    let open_for_a_moment = || {
        let file = fs::File::open(&path).unwrap();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(100));
            drop(file);
        });
    };
    home.write("file", "one").unwrap();
    open_for_a_moment();
    home.write("file", "two").unwrap();
    open_for_a_moment();
    files::replace_file(&path, "three").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "three");
    assert_eq!(home.path().read_dir().unwrap().count(), 1);
}
