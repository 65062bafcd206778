//! Files in and out, through the public API.

mod arrays;
mod catalogues;
mod codes;
mod collections;
mod compression;
mod documents;
mod exports;
mod folder;
mod joins;
mod limits;
mod markup;
mod matrices;
mod pages;
mod real_data;
mod rows;
mod several;
mod shares;
mod sides;
mod tables;
mod web_archives;
mod workbooks;
mod xliff;
