//! Files in and out, through the public API.

mod arrays;
mod catalogues;
mod compression;
mod exports;
mod folder;
mod limits;
mod markup;
mod matrices;
mod real_data;
mod rows;
mod shares;
mod sides;
mod tables;
