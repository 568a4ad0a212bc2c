use super::{Done, commands, received};

commands! {
    "Page.printToPDF" PrintToPdf { print_background: bool, transfer_mode: &'static str } => Printed;
    "IO.read" ReadStream { handle: String, size: usize } => Chunk;
    "IO.close" CloseStream { handle: String } => Done;
}

received! {
    Printed { stream: String }
    Chunk { data: String, base64_encoded: bool, eof: bool }
}
