//! Several processes that work on one job.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

/// The processes of a job, as one of them sees them. All make the same calls in the same order.
pub trait Team: Send + Sync {
    /// Which process this is, from 0.
    fn index(&self) -> usize;

    /// The number of processes.
    fn size(&self) -> usize;

    /// Replaces each of `values` by its sum over all processes, which is the same on each to the last bit.
    fn sum(&self, values: &mut [f64]);

    /// Sends each process its one of `sent`, and fills `received` with what each has sent here. Both ends
    /// know the length of a parcel.
    fn exchange(&self, sent: &[&[u8]], received: &mut [&mut [u8]]);
}

impl dyn Team + '_ {
    /// [`sum`](Team::sum) for counts, which are exact up to 2⁵³.
    pub fn sum_counts(&self, counts: &mut [u64]) {
        let mut sums: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
        self.sum(&mut sums);
        for (count, sum) in counts.iter_mut().zip(sums) {
            *count = sum as u64;
        }
    }

    /// The `value` of each process.
    pub fn gather(&self, value: f64) -> Vec<f64> {
        let mut all = vec![0.0; self.size()];
        all[self.index()] = value;
        self.sum(&mut all);
        all
    }

    /// Sends each process its one of `parcels`, of any length, and returns what each has sent here.
    pub fn deal<T: Pod>(&self, parcels: &[impl AsRef<[T]>]) -> Vec<Vec<T>> {
        let lengths: Vec<[u64; 1]> = parcels.iter().map(|parcel| [parcel.as_ref().len() as u64]).collect();
        let mut expected = vec![[0u64; 1]; self.size()];
        self.exchange_values(&lengths, &mut expected);
        let mut received: Vec<Vec<T>> =
            expected.iter().map(|&[length]| bytemuck::zeroed_vec(length as usize)).collect();
        self.exchange_values(parcels, &mut received);
        received
    }

    /// [`exchange`](Team::exchange) for any plain values.
    pub fn exchange_values<T: Pod>(&self, sent: &[impl AsRef<[T]>], received: &mut [impl AsMut<[T]>]) {
        let sent: Vec<&[u8]> = sent.iter().map(|parcel| bytemuck::cast_slice(parcel.as_ref())).collect();
        let mut received: Vec<&mut [u8]> =
            received.iter_mut().map(|parcel| bytemuck::cast_slice_mut(parcel.as_mut())).collect();
        self.exchange(&sent, &mut received);
    }

    /// The run of `total` items that falls to `process`, when they are cut into even runs.
    pub fn run_of(&self, process: usize, total: usize) -> Range<usize> {
        total * process / self.size()..total * (process + 1) / self.size()
    }
}

/// Runs `work` on `size` threads that stand for the processes of a team, and returns the result of each. It
/// is for testing code that is meant for a cluster. A member that leaves early makes the others panic.
pub fn on_threads<R: Send>(size: usize, work: impl Fn(Arc<dyn Team>) -> R + Sync) -> Vec<R> {
    let mut members: Vec<Member> =
        (0..size).map(|index| Member { index, to: Vec::new(), from: Vec::new() }).collect();
    for sender in 0..size {
        for receiver in 0..size {
            let (to, from) = mpsc::channel();
            members[sender].to.push(to);
            members[receiver].from.push(Mutex::new(from));
        }
    }
    std::thread::scope(|scope| {
        let start = |member: Member| scope.spawn(|| work(Arc::new(member)));
        let threads: Vec<_> = members.into_iter().map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}

/// One thread of [`on_threads`], with a channel to and from each.
struct Member {
    index: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Mutex<Receiver<Vec<u8>>>>,
}

impl Team for Member {
    fn index(&self) -> usize {
        self.index
    }

    fn size(&self) -> usize {
        self.to.len()
    }

    fn sum(&self, values: &mut [f64]) {
        let terms = (self as &dyn Team).deal(&vec![&*values; self.size()]);
        for (place, value) in values.iter_mut().enumerate() {
            *value = terms.iter().map(|term| term[place]).sum();
        }
    }

    fn exchange(&self, sent: &[&[u8]], received: &mut [&mut [u8]]) {
        const LEFT: &str = "another member of the team has left";
        for (to, parcel) in self.to.iter().zip(sent) {
            to.send(parcel.to_vec()).expect(LEFT);
        }
        for (from, parcel) in self.from.iter().zip(received) {
            parcel.copy_from_slice(&from.lock().expect(LEFT).recv().expect(LEFT));
        }
    }
}
