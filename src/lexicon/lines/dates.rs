//! Dates among the values of a field: `2019`, `2019-03`, `2019-03-21`, the same with `/`, or `21.3.2019`, and perhaps a time.

/// Years are grouped into decades if they are more than this.
const MOST_YEARS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Decade,
    Year,
    Month,
    Day,
}

/// With hyphens, two digits for a month or a day, and no time. Such dates compare as text.
pub fn date(value: &str) -> Option<String> {
    let (day, time) = value.split_once(['T', ' ']).unwrap_or((value, "0"));
    let mut parts: Vec<&str> = day.split(['-', '/']).collect();
    if let [of_month, month, year] = day.split('.').collect::<Vec<_>>()[..] {
        parts = vec![year, month, of_month];
    }
    let mut parts = parts.into_iter();
    let is_within = |part: &str, digits: usize, range: std::ops::RangeInclusive<u32>| {
        part.len() <= digits
            && part.bytes().all(|byte| byte.is_ascii_digit())
            && part.parse().is_ok_and(|it| range.contains(&it))
    };
    let mut date = parts.next().filter(|year| is_within(year, 4, 1000..=2999))?.to_owned();
    for most in [12, 31] {
        let Some(part) = parts.next() else { return (day == value).then_some(date) };
        date += &is_within(part, 2, 1..=most).then(|| format!("-{part:0>2}"))?;
    }
    (parts.next().is_none() && time.starts_with(|c: char| c.is_ascii_digit())).then_some(date)
}

impl Unit {
    pub fn from_name(name: &str) -> Option<Self> {
        let named = [("decade", Self::Decade), ("year", Self::Year), ("month", Self::Month), ("day", Self::Day)];
        named.into_iter().find(|unit| unit.0 == name).map(|unit| unit.1)
    }

    /// The year, unless that would give one bin or too many.
    pub fn fitting(dates: &[&str]) -> Self {
        let bins = |unit: Self| dates.iter().map(|date| unit.bin(date)).collect::<sensemill_base::Set<_>>().len();
        match bins(Self::Year) {
            years if years > MOST_YEARS => Self::Decade,
            2.. => Self::Year,
            _ if bins(Self::Month) > 1 => Self::Month,
            _ => Self::Day,
        }
    }

    /// Each is a value that `--where` takes.
    pub fn bin(self, date: &str) -> String {
        let length = match self {
            Self::Decade => return format!("{0}0..{0}9", &date[..3]),
            Self::Year => 4,
            Self::Month => 7,
            Self::Day => 10,
        };
        date[..length.min(date.len())].to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_has_one_reading_is_a_date() {
        let dates =
            ["2019", "2019/3", "2019-03-21T10:00:00Z", "2019-3-1 10:00", "1.3.2019"].map(|value| date(value).unwrap());
        assert_eq!(dates, ["2019", "2019-03", "2019-03-21", "2019-03-01", "2019-03-01"]);
        let others = ["01/02/2024", "2019-13", "12345", "2019 spring", "2019-03-21 spring", "2019-20", "+201", ""];
        assert_eq!(others.map(date), [const { None }; 8]);
    }
}
