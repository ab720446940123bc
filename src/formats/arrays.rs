//! The columns of other people's Parquet files as text or numbers, in whichever layout their writer chose.

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::{as_date, as_datetime};
use arrow_array::types::{
    self, ArrowPrimitiveType, Decimal32Type, Decimal64Type, Decimal128Type, Float16Type, Float32Type, Float64Type,
};
use arrow_array::{Array, Float64Array, LargeBinaryArray, LargeStringArray, downcast_integer_array};
use arrow_schema::{DataType, TimeUnit};

/// Text that is not yet known to be UTF-8, or numbers and dates written out. An error follows the column's name in a sentence.
pub fn bytes(array: &dyn Array) -> Result<LargeBinaryArray, String> {
    if let Some((values, places)) = dictionary(array) {
        let values = bytes(values)?;
        return Ok(places.map(|place| place.map(|place| values.value(place))).collect());
    }
    Ok(downcast_integer_array! {
        array => array.iter().map(|number| number.map(|number| number.to_string())).collect(),
        DataType::Utf8 => array.as_string::<i32>().iter().collect(),
        DataType::LargeUtf8 => array.as_string::<i64>().clone().into(),
        DataType::Utf8View => array.as_string_view().iter().collect(),
        DataType::Binary => array.as_binary::<i32>().iter().collect(),
        DataType::LargeBinary => array.as_binary::<i64>().clone(),
        DataType::BinaryView => array.as_binary_view().iter().collect(),
        DataType::FixedSizeBinary(_) => array.as_fixed_size_binary().iter().collect(),
        DataType::Date32 => times::<types::Date32Type>(array),
        DataType::Date64 => times::<types::Date64Type>(array),
        DataType::Timestamp(TimeUnit::Second, _) => times::<types::TimestampSecondType>(array),
        DataType::Timestamp(TimeUnit::Millisecond, _) => times::<types::TimestampMillisecondType>(array),
        DataType::Timestamp(TimeUnit::Microsecond, _) => times::<types::TimestampMicrosecondType>(array),
        DataType::Timestamp(TimeUnit::Nanosecond, _) => times::<types::TimestampNanosecondType>(array),
        _ => match numbers(array) {
            Ok(numbers) => numbers.iter().map(|number| number.map(|number| format!("{number:?}"))).collect(),
            Err(_) => return Err(format!("needs text, but holds {}", array.data_type())),
        }
    })
}

fn times<T: ArrowPrimitiveType>(array: &dyn Array) -> LargeBinaryArray
where
    i64: From<T::Native>,
{
    let written = |time: T::Native| match T::DATA_TYPE {
        DataType::Timestamp(..) => Some(format!("{:?}", as_datetime::<T>(time.into())?)),
        _ => Some(as_date::<T>(time.into())?.to_string()),
    };
    array.as_primitive::<T>().iter().map(|time| written(time?)).collect()
}

pub fn texts(array: &dyn Array) -> Result<LargeStringArray, String> {
    LargeStringArray::try_from_binary(bytes(array)?).map_err(|_| "holds text that is not UTF-8".into())
}

/// Text that is no number becomes a null.
pub fn numbers(array: &dyn Array) -> Result<Float64Array, String> {
    if array.logical_null_count() == array.len() {
        return Ok(Float64Array::new_null(array.len()));
    }
    if let Some((values, places)) = dictionary(array) {
        let values = numbers(values)?;
        return Ok(places.map(|place| place.filter(|&at| values.is_valid(at)).map(|at| values.value(at))).collect());
    }
    Ok(downcast_integer_array! {
        array => array.unary(|number| number as f64),
        DataType::Float64 => array.as_primitive::<Float64Type>().clone(),
        DataType::Float32 => array.as_primitive::<Float32Type>().unary(f64::from),
        DataType::Float16 => array.as_primitive::<Float16Type>().unary(f64::from),
        DataType::Decimal32(_, scale) => decimals::<Decimal32Type>(array, *scale),
        DataType::Decimal64(_, scale) => decimals::<Decimal64Type>(array, *scale),
        DataType::Decimal128(_, scale) => decimals::<Decimal128Type>(array, *scale),
        kind if kind.is_string() => texts(array)?.iter().map(|text| text?.trim().parse().ok()).collect(),
        kind => return Err(format!("needs numbers, but holds {kind}"))
    })
}

fn decimals<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &dyn Array, scale: i8) -> Float64Array {
    array.as_primitive::<T>().unary(|digits| digits.into() as f64 / 10f64.powi(scale.into()))
}

/// The distinct values, and each row's place among them.
fn dictionary(array: &dyn Array) -> Option<(&dyn Array, impl Iterator<Item = Option<usize>>)> {
    let (dictionary, nulls) = (array.as_any_dictionary_opt()?, array.logical_nulls());
    let places = if dictionary.values().is_empty() { vec![0; array.len()] } else { dictionary.normalized_keys() };
    let is_valid = move |row: usize| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
    Some((dictionary.values(), places.into_iter().enumerate().map(move |(row, place)| is_valid(row).then_some(place))))
}

#[cfg(test)]
mod tests {
    use arrow_array::types::Int8Type;
    use arrow_array::{BooleanArray, Decimal128Array, DictionaryArray, NullArray, StringViewArray, UInt64Array};

    use super::*;

    #[test]
    fn every_layout_gives_the_same_cells() {
        let cells = [Some("25"), None, Some("25")];
        let decimals =
            Decimal128Array::from(vec![Some(2500), None, Some(2500)]).with_precision_and_scale(9, 2).unwrap();
        let layouts: [&dyn Array; 4] = [
            &StringViewArray::from_iter(cells),
            &DictionaryArray::<Int8Type>::from_iter(cells),
            &UInt64Array::from(vec![Some(25), None, Some(25)]),
            &decimals,
        ];
        assert!(layouts.iter().all(|&array| numbers(array).unwrap().iter().eq([Some(25.0), None, Some(25.0)])));
        assert!(layouts[..3].iter().all(|&array| texts(array).unwrap().iter().eq(cells)));
        assert_eq!(texts(&arrow_array::Date32Array::from(vec![31])).unwrap().value(0), "1970-02-01");
        assert_eq!(texts(&NullArray::new(2)).unwrap().null_count(), 2);
        assert_eq!(texts(&BooleanArray::from(vec![true])).unwrap_err(), "needs text, but holds Boolean");
    }
}
