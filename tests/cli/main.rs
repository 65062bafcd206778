//! The `crosslsa` program, run as a user would. One binary, so that it is linked once.

mod align;
mod bench;
mod clean;
mod concepts;
mod demo;
mod edge_cases;
mod faults;
mod formats;
mod glossary;
mod harvest;
mod identify;
mod index;
mod links;
mod mine;
mod model;
mod outputs;
mod pair;
mod pipeline;
mod plugins;
mod sandbox;
mod search;
mod svd;
mod topics;
mod words;
