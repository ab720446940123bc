//! Numbers with a decimal point or a decimal comma.

use std::str::FromStr;

/// Of digits, with any marks between them. "nan" and "infinity" are words.
pub fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && cell.trim().replace([',', '.'], "").parse::<f64>().is_ok()
}

/// How a column's numbers are written.
#[derive(Clone, Copy, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// A comma if one of a column's first cells has it where it cannot part thousands.
    pub fn of<'a>(mut cells: impl Iterator<Item = &'a str>) -> Self {
        let has_comma = |cell| is_number(cell) && cell.matches(',').count() == 1 && !may_part_thousands(cell, ',');
        if cells.any(has_comma) { Self::Comma } else { Self::Point }
    }

    /// The other mark serves too, unless it may part thousands. The error follows the cell in a sentence.
    #[inline]
    pub fn parse<T: FromStr>(self, cell: &str) -> Result<T, &'static str> {
        match cell.parse() {
            Ok(number) if self == Self::Point => Ok(number),
            _ if may_part_thousands(cell, if self == Self::Point { ',' } else { '.' }) => {
                Err("may have a decimal mark or a thousands separator; write a decimal point, and no other mark")
            }
            parsed => parsed.or_else(|_| cell.replace(',', ".").parse()).map_err(|_| "is not a number such as 1234.5"),
        }
    }
}

/// As in `1,234`, but not `0,234` or `1,23`.
fn may_part_thousands(cell: &str, mark: char) -> bool {
    let Some((before, after)) = cell.trim_start_matches('-').split_once(mark) else { return false };
    let is_group = after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    is_group && (1..=3).contains(&before.len()) && !before.starts_with('0') && is_number(before)
}
