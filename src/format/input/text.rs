//! The one way from a user's bytes to text: UTF-8, or what a byte-order mark names.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::typed::{ReadAs, read_board};
use crate::kernel::board::Board;
use crate::kernel::error::{Error, Result, ensure};
use crate::kernel::limits::MAX_FILE_BYTES;
use crate::run::file;

/// Reads a file, or standard input for `-`, as text with `\n` line endings and no byte-order mark.
pub fn read_file(path: &Path) -> Result<String> {
    let name = if path == Path::new("-") { "standard input".into() } else { format!("{path:?}") };
    file::protect(if path == Path::new("-") { Path::new("/dev/stdin") } else { path });
    let bytes = read_bytes(path).map_err(|error| {
        let fix = match error.kind() {
            io::ErrorKind::NotFound => "; check the name and the folder",
            io::ErrorKind::IsADirectory => "; name a file in it",
            _ => "",
        };
        Error::input(format!("cannot read {name}: {error}{fix}"))
    })?;
    decode(bytes).map_err(|error| Error::input(format!("cannot read {name}: {error}")))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(format!("it is past the limit of {} MiB", MAX_FILE_BYTES >> 20));
    let (source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut source = source.take(MAX_FILE_BYTES + 1);
    let mut bytes = Vec::new();
    source.by_ref().take(1 << 12).read_to_end(&mut bytes)?;
    // No encoding that we read has four zero bytes in a row, so the rest is not worth reading.
    if !bytes.windows(4).any(|four| four == [0; 4]) {
        bytes.try_reserve_exact((size as usize).saturating_sub(bytes.len()))?;
        source.read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// An argument that is either a file's name, `-` for standard input, or the text itself.
pub fn text_argument(argument: &str) -> Result<String> {
    if argument == "-" || Path::new(argument).exists() || looks_like_path(argument) {
        read_file(Path::new(argument))
    } else {
        decode(argument.into())
    }
}

/// Whether an argument that names no file was meant to.
fn looks_like_path(argument: &str) -> bool {
    let has_extension = Path::new(argument).extension().is_some_and(|extension| {
        (2..=5).contains(&extension.len())
            && extension.as_encoded_bytes().iter().all(u8::is_ascii_lowercase)
    });
    !argument.contains('\n')
        && (has_extension || argument.starts_with(['/', '~']) || argument.starts_with("./"))
}

/// The BOARD of a command: a size, or the path of a drawing, with what had to be assumed about it.
/// A size wins over a file of that name.
pub fn board_argument(argument: &str, read_as: &ReadAs) -> Result<(Board, Option<String>)> {
    let path = Path::new(argument);
    let is_path = path.is_file() || looks_like_path(argument) || argument.contains('/');
    match argument.parse() {
        Err(_) if is_path || argument == "-" => read_board(&read_file(path)?, read_as)
            .map(|(board, reading)| (board, reading.note("the board")))
            .map_err(|error| error.within(format_args!("{path:?}"))),
        size => size.map(|board| (board, None)),
    }
}

/// The text of the bytes, with `\n` line endings. The decoder itself heeds a byte-order mark.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        Input,
        "it is not text in UTF-8, or it was cut off: save it as plain text or CSV in UTF-8"
    );
    // Text that is UTF-8 already is not copied: a proof may take most of the memory.
    let mut text = match text {
        Cow::Borrowed(same) if same.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        other => other.into_owned(),
    };
    // Files joined end to end have a mark at each seam.
    if text.contains('\u{FEFF}') {
        text = text.replace('\u{FEFF}', "");
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    // DOS ends a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1A').len());
    Ok(text)
}

/// The text without what word processors and East Asian keyboards make of dots, digits and letters.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let narrow = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        '\u{A0}' | '\u{3000}' => ' ',
        _ => c,
    };
    text.replace('…', "...").chars().map(narrow).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_ending_reads_the_same() {
        let plain = "a1–b3\n5×16\n";
        let units = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for ending in ["\n", "\r\n", "\r"] {
            let text = plain.replace('\n', ending);
            let marked = format!("\u{FEFF}{text}");
            let (little, big) =
                (units(&marked, u16::to_le_bytes), units(&marked, u16::to_be_bytes));
            for bytes in [little, big, marked.into(), text.into()] {
                assert_eq!(decode(bytes).as_deref(), Ok(plain));
            }
        }
    }

    #[test]
    fn what_is_not_text_or_names_no_encoding_is_refused() {
        for bytes in [&b"PK\x03\x04\0\0"[..], b"\xFF\xFEa\0b", b"\0\0\0\0", b"a\x001\0", b"5\xD716"]
        {
            assert!(decode(bytes.into()).is_err(), "{bytes:?}");
        }
    }
}
