//! The collective operations, and failing together.
//!
//! Each operation begins with a roll call. A process that has failed answers the next one with that, so
//! none waits for ever, and one message is printed however many have failed.

use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{panic, process};

use anyhow::{Error, Result, anyhow};
use bytemuck::Pod;
use crosslsa::files::matrix::Share;
use crosslsa::{Team, bench};
use mpi::collective::SystemOperation;
use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Equivalence, Root};

/// The most bytes in one message. MPI counts in 32 bits, and this also bounds the buffers.
const MESSAGE_BYTES: usize = 1 << 22;

/// How many exchanges there have been, and the bytes that this process has sent in them.
static TRAFFIC: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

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

    /// Ends the job unless every process has the same `settings`.
    pub fn ensure_same(&self, settings: &impl Debug) {
        let mut hasher = DefaultHasher::new();
        format!("{settings:?}").hash(&mut hasher);
        self.roll_call(Step::Compare, hasher.finish() as u32, None);
    }

    /// The least and the greatest `value` of any process.
    pub fn range(&self, value: f64) -> (f64, f64) {
        self.roll_call(Step::Range, 0, None);
        let [least, most] = largest([-value, value]);
        (-least, most)
    }

    /// How even the shares were, this one's being `entries`, and what the job has cost in memory and messages.
    pub fn costs(&self, entries: usize) -> String {
        let mib = |bytes: f64| bytes / f64::from(1 << 20);
        let (fewest, most) = self.range(entries as f64);
        let (lowest, highest) = self.range(mib(bench::peak_memory().unwrap_or_default() as f64));
        let [exchanges, bytes] = TRAFFIC.each_ref().map(|count| count.load(Relaxed));
        format!(
            "processes: {}; threads in each: {}; entries in each: {fewest} to {most}; peak memory of each: \
             {lowest:.0} to {highest:.0} MiB; exchanges: {exchanges}, in which the first sent {:.1} MiB",
            self.share.of,
            rayon::current_num_threads(),
            mib(bytes as f64)
        )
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
    fn index(&self) -> usize {
        self.share.index
    }

    fn size(&self) -> usize {
        self.share.of
    }

    fn sum(&self, values: &mut [f64]) {
        self.roll_call(Step::Sum, values.len() as u32, None);
        // MPI does not promise that an all-reduce rounds alike on every process.
        let (world, mut own) = (world(), Vec::new());
        let leader = world.process_at_rank(0);
        for sums in values.chunks_mut(MESSAGE_BYTES / size_of::<f64>()) {
            if self.leads() {
                sums.clone_into(&mut own);
                leader.reduce_into_root(&own[..], sums, SystemOperation::sum());
            } else {
                leader.reduce_into(sums, SystemOperation::sum());
            }
            leader.broadcast_into(sums);
        }
    }

    fn exchange(&self, sent: &[&[u8]], received: &mut [&mut [u8]]) {
        self.roll_call(Step::Exchange, 0, None);
        let (world, Share { index, of }) = (world(), self.share);
        received[index].copy_from_slice(sent[index]);
        let [longest] = largest([sent.iter().map(|parcel| parcel.len()).max().unwrap_or(0)]);
        TRAFFIC[0].fetch_add(1, Relaxed);
        for distance in 1..of {
            let (to, from) = ((index + distance) % of, (index + of - distance) % of);
            let (target, source) = (world.process_at_rank(to as i32), world.process_at_rank(from as i32));
            let (mut pieces, mut room) =
                (sent[to].chunks(MESSAGE_BYTES), received[from].chunks_mut(MESSAGE_BYTES));
            for _ in 0..longest.div_ceil(MESSAGE_BYTES) {
                let (piece, room) = (pieces.next().unwrap_or_default(), room.next().unwrap_or_default());
                send_receive_into(piece, &target, room, &source);
            }
            TRAFFIC[1].fetch_add(sent[to].len(), Relaxed);
        }
    }
}
