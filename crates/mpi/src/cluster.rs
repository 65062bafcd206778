//! The collective operations, and failing together.
//!
//! Each operation begins with a roll call. A process that has failed answers the next one with that, so
//! none waits for ever, and one message is printed however many have failed.

use std::{mem, panic, process};

use anyhow::{Error, Result, anyhow};
use bytemuck::Pod;
use crosslsa::files::matrix::{Entry, Share, Team};
use mpi::collective::SystemOperation;
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Equivalence, Root};

/// The most bytes in one message. MPI counts in 32 bits, and this also bounds the buffers.
const MESSAGE_BYTES: usize = 1 << 22;

/// What a process is about to do, as it answers the roll call.
#[derive(Clone, Copy)]
enum Step {
    Compare,
    Range,
    Sum,
    Exchange,
    Collect,
    Finish,
}

/// This process among those of the job. All must make the same calls in the same order.
#[derive(Clone, Copy)]
pub struct Cluster {
    /// The rows, and the documents, that are dealt to this process.
    pub share: Share,
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

fn largest<T: Equivalence + Copy, const N: usize>(own: [T; N]) -> [T; N] {
    let mut all = own;
    world().all_reduce_into(&own[..], &mut all[..], SystemOperation::max());
    all
}

impl Cluster {
    /// Call it once MPI has started.
    pub fn join() -> Self {
        // Unwinding would reach MPI_Finalize and wait there. An exit makes the launcher end the job.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            report(panic);
            process::exit(101);
        }));
        Self { share: Share { index: world().rank() as usize, of: world().size() as usize } }
    }

    /// Whether this is the process that writes and prints.
    pub fn leads(&self) -> bool {
        self.share.index == 0
    }

    /// Returns if `outcome` is a success on every process, and otherwise exits.
    pub fn finish(&self, outcome: Result<()>) {
        self.roll_call(Step::Finish, 0, outcome.err());
    }

    /// Exits, as all others do, if one has a `failure` or is at another `step` or `detail`.
    fn roll_call(&self, step: Step, detail: u32, failure: Option<Error>) {
        let precedence = (self.share.of - self.share.index) as u64;
        let place = (step as u64) << 32 | u64::from(detail);
        let [first_failed, most, least] =
            largest([failure.as_ref().map_or(0, |_| precedence), place, !place]);
        let message = match failure {
            _ if first_failed == 0 && most == !least => return,
            Some(failure) if self.leads() => Some(failure),
            Some(failure) if first_failed == precedence => {
                let node = mpi::environment::processor_name().unwrap_or_default();
                Some(failure.context(format!("process {} on {node}", self.share.index)))
            }
            _ => (first_failed == 0 && self.leads()).then(|| {
                anyhow!("the processes disagree; give all the same arguments, files and model of processor")
            }),
        };
        if let Some(message) = message {
            crosslsa_cli::exit_code(Err(message));
        }
        // The launcher kills the rest once one has gone, which must not be before the message is out.
        world().barrier();
        process::exit(1);
    }

    /// Ends the job unless every process holds the same `values`, whose size is a multiple of 4 bytes.
    pub fn ensure_same<T: Pod>(&self, values: &[T]) {
        let words: &[u32] = bytemuck::cast_slice(values);
        self.roll_call(Step::Compare, words.iter().fold(0, |sum, &word| sum.wrapping_add(word)), None);
    }

    /// The least and the greatest `value` of any process.
    pub fn range(&self, value: f64) -> (f64, f64) {
        self.roll_call(Step::Range, 0, None);
        let [least, most] = largest([-value, value]);
        (-least, most)
    }

    /// Replaces each of `values` by its sum over all processes.
    pub fn sum<T: Pod + Equivalence>(&self, values: &mut [T]) {
        self.roll_call(Step::Sum, values.len() as u32, None);
        let mut own = Vec::new();
        for sums in values.chunks_mut(MESSAGE_BYTES / size_of::<T>()) {
            sums.clone_into(&mut own);
            world().all_reduce_into(&own[..], sums, SystemOperation::sum());
        }
    }

    /// Sends each process what `outgoing` makes for it, and returns what each sent here.
    pub fn exchange<T: Pod>(&self, mut outgoing: impl FnMut(usize) -> Vec<T>) -> Vec<Vec<T>> {
        self.roll_call(Step::Exchange, 0, None);
        let (world, Share { index, of }) = (world(), self.share);
        let mut incoming = vec![Vec::new(); of];
        incoming[index] = outgoing(index);
        for distance in 1..of {
            let (to, from) = ((index + distance) % of, (index + of - distance) % of);
            let (target, source) = (world.process_at_rank(to as i32), world.process_at_rank(from as i32));
            let (sent, mut length) = (outgoing(to), 0);
            send_receive_into(&sent.len(), &target, &mut length, &source);
            incoming[from] = vec![T::zeroed(); length];

            let [longest] = largest([size_of_val(&sent[..])]);
            let mut sent = bytemuck::cast_slice::<T, u8>(&sent).chunks(MESSAGE_BYTES);
            let mut room = bytemuck::cast_slice_mut::<T, u8>(&mut incoming[from]).chunks_mut(MESSAGE_BYTES);
            for _ in 0..longest.div_ceil(MESSAGE_BYTES) {
                let (sent, room) = (sent.next().unwrap_or_default(), room.next().unwrap_or_default());
                send_receive_into(sent, &target, room, &source);
            }
        }
        incoming
    }

    /// Brings `total` rows of `width`, which were dealt in turn, to the leader, where they come in order and
    /// a few at a time. The others get empty pieces, but must take them all. `row` gives this process's own.
    pub fn collect<'a, T: Pod + Equivalence>(
        self,
        (total, width): (usize, usize),
        row: impl Fn(usize) -> &'a [T],
    ) -> impl Iterator<Item = Vec<T>> {
        let (of, own) = (self.share.of, self.share.count(total));
        let turns = (MESSAGE_BYTES / (of * width * size_of::<T>())).clamp(1, total.div_ceil(of));
        (0..total.div_ceil(of)).step_by(turns).map(move |first| {
            let mut sent: Vec<T> = (first..own.min(first + turns)).flat_map(&row).copied().collect();
            sent.resize(turns * width, T::zeroed());
            self.roll_call(Step::Collect, first as u32, None);
            if !self.leads() {
                world().process_at_rank(0).gather_into(&sent[..]);
                return Vec::new();
            }
            let mut received = vec![T::zeroed(); of * sent.len()];
            world().process_at_rank(0).gather_into_root(&sent[..], &mut received[..]);
            let place = |index: usize| &received[(index % of * turns + index / of) * width..][..width];
            (0..(total - first * of).min(turns * of)).flat_map(place).copied().collect()
        })
    }
}

impl Team for Cluster {
    fn share(&self) -> Share {
        self.share
    }

    fn sum(&self, counts: &mut [u64]) {
        Cluster::sum(self, counts);
    }

    fn exchange(&self, mut parcels: Vec<Vec<Entry>>) -> Vec<Vec<Entry>> {
        let pack = |(row, column, value): Entry| [u64::from(row) << 32 | u64::from(column), value.to_bits()];
        let unpack = |[place, bits]: [u64; 2]| ((place >> 32) as u32, place as u32, f64::from_bits(bits));
        let parcel = |process: usize| mem::take(&mut parcels[process]).into_iter().map(pack).collect();
        Cluster::exchange(self, parcel)
            .into_iter()
            .map(|sent| sent.into_iter().map(unpack).collect())
            .collect()
    }
}
