//! Numbers as spreadsheets write them.

/// The mark between a number's whole part and its decimals. The other may group thousands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Point,
    Comma,
}

const GROUPING: [char; 8] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Mark {
    /// The cell as a finite number.
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        let number: f64 = match cell.parse() {
            // Before an exponent, a point cannot be grouping thousands.
            Ok(number)
                if self == Self::Point || !cell.contains('.') || cell.contains(['e', 'E']) =>
            {
                number
            }
            _ => self.respell(cell)?.parse().ok()?,
        };
        number.is_finite().then_some(number)
    }

    /// The cell with a decimal point, an ASCII minus and no grouping.
    fn respell(self, cell: &str) -> Option<String> {
        let (sign, digits) = match cell.strip_prefix(['-', '−', '–']) {
            Some(digits) => ("-", digits),
            None => ("", cell.strip_prefix('+').unwrap_or(cell)),
        };
        let mark = if self == Self::Point { '.' } else { ',' };
        let (whole, decimals) = match digits.split_once(mark) {
            Some((_, "")) if self == Self::Comma => return None,
            Some((whole, decimals)) => (whole, Some(decimals)),
            None => (digits, None),
        };
        let mut number = sign.to_owned();
        if let Some((first, rest)) = whole.split_once(GROUPING) {
            let is_group =
                |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
            let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
            if !leads || !rest.split(GROUPING).all(is_group) {
                return None;
            }
        }
        number.extend(whole.split(GROUPING));
        if let Some(decimals) = decimals {
            number.extend([".", decimals]);
        }
        Some(number)
    }

    /// The only mark with which the cell is a number, if there is just one.
    pub(super) fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    Mark::Point.parse(cell).is_some() || Mark::Comma.parse(cell).is_some()
}

/// Whether the cell stands where a number should, like `12 m` or `#N/A`, and is not just a word.
pub(super) fn is_value(cell: &str) -> bool {
    cell.contains(char::is_numeric)
        || cell.starts_with('#')
        || ["nan", "inf", "-inf", "n/a", "na"].contains(&cell.to_lowercase().as_str())
}
