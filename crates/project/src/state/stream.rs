//! Feeds postcard from a reader. Its own way to do so has a fixed room for the longest text.

use std::io::{BufRead, Read};

use postcard::de_flavors::Flavor;
use postcard::{Deserializer, Error, Result};
use serde::de::DeserializeOwned;

pub fn from_reader<T: DeserializeOwned>(reader: impl BufRead) -> Result<T> {
    let taken = Vec::new();
    T::deserialize(&mut Deserializer::from_flavor(Stream { reader, taken }))
}

struct Stream<R> {
    reader: R,
    taken: Vec<u8>,
}

impl<'de, R: BufRead + 'de> Flavor<'de> for Stream<R> {
    type Remainder = ();
    type Source = R;

    fn pop(&mut self) -> Result<u8> {
        let Ok(&[byte, ..]) = self.reader.fill_buf() else {
            return Err(Error::DeserializeUnexpectedEnd);
        };
        self.reader.consume(1);
        Ok(byte)
    }

    /// No value can borrow from a stream.
    fn try_take_n(&mut self, _: usize) -> Result<&'de [u8]> {
        Err(Error::WontImplement)
    }

    fn try_take_n_temp<'a>(&'a mut self, count: usize) -> Result<&'a [u8]>
    where
        'de: 'a,
    {
        self.taken.clear();
        match (&mut self.reader)
            .take(count as u64)
            .read_to_end(&mut self.taken)
        {
            Ok(length) if length == count => Ok(&self.taken),
            _ => Err(Error::DeserializeUnexpectedEnd),
        }
    }

    fn finalize(self) -> Result<()> {
        Ok(())
    }
}
