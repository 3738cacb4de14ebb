//! Which rows the `journal` table should have. A checksum cannot show that a row is gone, and a
//! room that has lost its last row would pass for a shorter game.
//!
//! A count for each room would dirty a page for each room in a commit. So rooms are hashed into
//! buckets that fit one page, and each bucket has the number of its rows and the sum of their
//! codes. If the rows that are missing from a bucket are one room's, sum ÷ number is its code.

use std::collections::{BTreeSet, HashSet};

use parlor_protocol::RoomCode;
use rusqlite::{Connection, OptionalExtension, params};

const BUCKETS: usize = 192;
const BUCKET_BYTES: usize = size_of::<i32>() + size_of::<i128>();

#[derive(Clone)]
pub(super) struct Tally {
    /// As they are stored, since they are written with every commit.
    buckets: Vec<[u8; BUCKET_BYTES]>,
    /// Rooms that shared a bucket with a loss that could not be traced.
    suspects: BTreeSet<RoomCode>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Bucket {
    rows: i32,
    codes: i128,
}

impl Default for Tally {
    fn default() -> Self {
        Self { buckets: vec![[0; BUCKET_BYTES]; BUCKETS], suspects: BTreeSet::new() }
    }
}

impl Tally {
    pub fn add(&mut self, room: RoomCode, rows: i32) {
        let code = room.as_str().bytes().fold(0, |code, byte| code << 8 | i128::from(byte));
        let (index, added) = (bucket_of(room), Bucket { rows, codes: code * i128::from(rows) });
        self.buckets[index] = self.bucket(index).plus(added).to_bytes();
    }

    fn bucket(&self, index: usize) -> Bucket {
        let [a, b, c, d, codes @ ..] = self.buckets[index];
        Bucket { rows: i32::from_le_bytes([a, b, c, d]), codes: i128::from_le_bytes(codes) }
    }

    /// The rooms that lack rows, given the number of sound rows that each room has, and the codes
    /// on the rows that are not sound.
    pub fn reconcile(
        &mut self,
        sound: &[(RoomCode, i32)],
        unsound: &[RoomCode],
    ) -> HashSet<RoomCode> {
        let (mut found, mut claimed) = (Self::default(), Self::default());
        sound.iter().for_each(|&(room, rows)| found.add(room, rows));
        unsound.iter().for_each(|&room| claimed.add(room, 1));
        let mut damaged = HashSet::new();
        for index in 0..BUCKETS {
            let missing = self.bucket(index).minus(found.bucket(index));
            if missing == Bucket::default() {
                continue;
            }
            if let Some(room) = missing.only_room(index) {
                damaged.insert(room);
                continue;
            }
            let is_here = |room: &RoomCode| bucket_of(*room) == index;
            damaged.extend(unsound.iter().copied().filter(is_here));
            let unexplained = missing.minus(claimed.bucket(index));
            if let Some(room) = unexplained.only_room(index) {
                damaged.insert(room);
            } else if unexplained != Bucket::default() {
                // The bucket starts afresh, so that rooms which are opened later are not suspected.
                let rooms = sound.iter().map(|&(room, _)| room).chain(unsound.iter().copied());
                self.suspects.extend(rooms.filter(is_here));
                self.buckets[index] = found.buckets[index];
            }
        }
        damaged.extend(&self.suspects);
        damaged
    }

    /// Replaces a damaged tally, on the assumption that no row is missing.
    pub fn rebuilt(sound: &[(RoomCode, i32)], unsound: &[RoomCode]) -> Self {
        let mut tally = Self { suspects: unsound.iter().copied().collect(), ..Self::default() };
        sound.iter().for_each(|&(room, rows)| tally.add(room, rows));
        tally
    }

    /// `None` if it is missing, or fails its checksum.
    pub fn load(connection: &Connection) -> rusqlite::Result<Option<Self>> {
        let select = "SELECT buckets, suspects, checksum FROM journal_tally WHERE id = 1";
        let row = connection.query_row(select, [], |row| <(Vec<u8>, String, u32)>::try_from(row));
        Ok(row.optional()?.and_then(|(bytes, suspects, stored)| {
            let is_sound =
                stored == checksum(&bytes, &suspects) && bytes.len() == BUCKETS * BUCKET_BYTES;
            is_sound.then(|| Self {
                buckets: bytes.as_chunks().0.to_vec(),
                suspects: suspects.split(' ').flat_map(str::parse).collect(),
            })
        }))
    }

    pub fn save(&self, connection: &Connection) -> rusqlite::Result<()> {
        let bytes = self.buckets.as_flattened();
        let suspects = Vec::from_iter(self.suspects.iter().map(RoomCode::as_str)).join(" ");
        let save = "INSERT INTO journal_tally VALUES (1, ?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET buckets = ?1, suspects = ?2, checksum = ?3";
        let row = params![bytes, suspects, checksum(bytes, &suspects)];
        connection.prepare_cached(save)?.execute(row).map(drop)
    }
}

impl Bucket {
    fn to_bytes(self) -> [u8; BUCKET_BYTES] {
        let mut bytes = [0; BUCKET_BYTES];
        let (rows, codes) = bytes.split_at_mut(size_of::<i32>());
        rows.copy_from_slice(&self.rows.to_le_bytes());
        codes.copy_from_slice(&self.codes.to_le_bytes());
        bytes
    }

    fn plus(self, other: Self) -> Self {
        Self {
            rows: self.rows.wrapping_add(other.rows),
            codes: self.codes.wrapping_add(other.codes),
        }
    }

    fn minus(self, other: Self) -> Self {
        Self {
            rows: self.rows.wrapping_sub(other.rows),
            codes: self.codes.wrapping_sub(other.codes),
        }
    }

    /// The room that all of these rows belong to, if one room of this bucket fits.
    fn only_room(self, index: usize) -> Option<RoomCode> {
        let rows = i128::from(self.rows);
        let code = self.codes.checked_div(rows).filter(|code| code * rows == self.codes)?;
        let spelled = u64::try_from(code).ok()?.to_be_bytes();
        let room: RoomCode = str::from_utf8(&spelled).ok()?.parse().ok()?;
        (room.as_str().as_bytes() == spelled && bucket_of(room) == index).then_some(room)
    }
}

fn bucket_of(room: RoomCode) -> usize {
    crc32fast::hash(room.as_str().as_bytes()) as usize % BUCKETS
}

fn checksum(buckets: &[u8], suspects: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(buckets);
    hasher.update(suspects.as_bytes());
    hasher.finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rooms that share a bucket, with five rows each.
    fn neighbours() -> ([RoomCode; 4], Tally) {
        let codes = (0..).map(|n: u64| RoomCode::from_bits(n.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
        let mut codes = codes.filter(|&room| bucket_of(room) == 7);
        let rooms = [(); 4].map(|()| codes.next().unwrap());
        (rooms, Tally::rebuilt(&rooms.map(|room| (room, 5))[..3], &[]))
    }

    #[test]
    fn a_loss_is_traced_to_its_room_even_if_no_row_is_left() {
        let ([a, b, c, _], mut tally) = neighbours();
        assert_eq!(tally.reconcile(&[(a, 5), (b, 4), (c, 5)], &[]), [b].into());
        assert_eq!(tally.reconcile(&[(a, 5), (b, 5)], &[]), [c].into());
        assert_eq!(tally.reconcile(&[(a, 4), (b, 4), (c, 5)], &[a, b]), [a, b].into());
        assert_eq!(tally.reconcile(&[(a, 4), (b, 2), (c, 5)], &[a]), [a, b].into());
        assert_eq!(tally.reconcile(&[(a, 5), (b, 5), (c, 5)], &[]), [].into());
    }

    #[test]
    fn a_loss_that_cannot_be_traced_condemns_its_bucket_but_no_later_room() {
        let ([a, b, c, later], mut tally) = neighbours();
        assert_eq!(tally.reconcile(&[(a, 4), (b, 3), (c, 5)], &[]), [a, b, c].into());
        tally.add(later, 1);
        assert_eq!(tally.reconcile(&[(a, 4), (b, 3), (c, 5), (later, 1)], &[]), [a, b, c].into());
    }
}
