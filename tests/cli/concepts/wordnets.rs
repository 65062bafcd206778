//! Building a wordnet where the target has no lexicon, and what a wordnet's relations add.

use crosslsa::Engine;
use crosslsa::concepts::Sense;

use super::{column, trained};
use crate::sandbox::{Row, Sandbox};

const WORDNET: &str = "id\tpos\twords\tgloss\trelations
thing\tn\tentity\twhatever is\t
food\tn\tfood|nourishment\twhat is eaten\thypernym thing
produce\tn\tfarm produce\twhat a farm gives\thypernym food
egg\tn\tegg|ovum\twhat a hen lays\thypernym produce|derivation pelt
incite\tv\tincite|egg\tto urge on\t
pelt\tv\tpelt|egg\tto throw at\t
seat\tn\tchair|seat\tfurniture to sit on\t
chairman\tn\tchairman|chair\twho leads a meeting\t
city\tn\tJakarta\ta capital\tinstance_hypernym thing
";

const DICTIONARY: &str = "food\tmakanan\nnourishment\tmakanan\negg\ttelur\novum\ttelur\nincite\tmenghasut
chair\tkursi\nseat\tkursi\nchair\tketua\nchairman\tketua\njakarta\tjakarta\npelt\tmelempari\n";

const BUILD: &str = "concepts model en=wordnet --dictionary dictionary";

fn with_wordnet() -> Sandbox {
    let sandbox = trained("--rank 20");
    sandbox.write("wordnet", WORDNET).write("dictionary", DICTIONARY);
    sandbox
}

fn links(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| format!("{} {}", row["source"], row["target"])).collect()
}

fn published(sandbox: &Sandbox) -> Vec<Sense> {
    let side = format!("id={}", sandbox.path("out.xml").display()).parse().unwrap();
    Engine::default().lexicon(&side).unwrap().senses
}

#[test]
fn a_translation_goes_to_the_concept_whose_words_and_part_of_speech_agree_on_it() {
    let sandbox = with_wordnet();
    let found = links(&sandbox.rows(BUILD));
    for right in ["egg telur", "seat kursi", "chairman ketua", "city Jakarta"] {
        assert!(found.contains(&right.into()), "{found:?}");
    }
    let all = links(&sandbox.rows(&format!("{BUILD} --min-score 0")));
    for wrong in ["incite telur", "pelt telur", "seat ketua", "chairman kursi"] {
        assert!(all.contains(&wrong.into()) && !found.contains(&wrong.into()), "{found:?}");
    }
}

#[test]
fn a_word_is_written_as_the_dictionary_has_it_for_that_concept_and_a_name_keeps_its_capital() {
    let sandbox = trained("--rank 20");
    let concepts = "id\twords\tgloss\na\tsunday\t\nb\tfortnight\t\nc\tGuinea\t\nd\tguinea\t\n";
    sandbox
        .write("wordnet", concepts)
        .write("dictionary", "sunday\tMinggu\nfortnight\tminggu\nguinea\tguinea\n");
    let rows = sandbox.rows(&format!("{BUILD} --min-score 0 --top 1"));
    assert_eq!(column(&rows, "target"), ["Minggu", "minggu", "Guinea", "guinea"]);
}

#[test]
fn the_model_alone_gives_words_too() {
    let sandbox = trained("--rank 20");
    let rows = sandbox.rows("concepts model en=en.tsv --to id --concept river --top 1 --min-score 0");
    assert_eq!(column(&rows, "target"), ["sungai"]);
    sandbox.fails("concepts model en=en.tsv --to en", &["another language"]);
    sandbox.fails("concepts model en=en.tsv --to fr", &["`fr`", "en, id"]);
    sandbox.write("reversed", "sungai\triver\nbulan\tmoon\n");
    sandbox.fails("concepts model en=en.tsv --dictionary reversed", &["from id to en"]);
}

#[test]
fn a_reviewed_wordnet_has_the_reviewers_words_the_ilis_and_a_whole_hierarchy() {
    let sandbox = with_wordnet();
    let votes = "source,target,verdict\nfood,pangan lezat,yes\negg,telur,yes\npelt,melempari,yes\n";
    sandbox.write("votes", votes).write("ili", "i1\tfood\ni2\tegg\ni3\tseat\ni4\tegg\n");
    sandbox.rows(&format!("{BUILD} --reviewed votes --ili ili --name x --lmf out.xml"));
    let describe = |sense: &Sense| {
        let relations =
            sense.relations.iter().map(|relation| format!("{} {}", relation.kind, relation.target));
        format!("{} {} {}", sense.words[0], sense.ili.as_deref().unwrap_or("-"), String::from_iter(relations))
    };
    let synsets = Vec::from_iter(published(&sandbox).iter().map(describe));
    assert_eq!(synsets, ["melempari - ", "pangan lezat i1 hyponym x-egg", "telur i2 hypernym x-food"]);

    sandbox
        .write("ili", "i1\tnothing\n")
        .fails(&format!("{BUILD} --ili ili --lmf out.xml"), &["no row has an ILI"]);
}

#[test]
fn a_circle_of_missing_hypernyms_ends() {
    let sandbox = with_wordnet();
    sandbox.write("wordnet", WORDNET.replace("whatever is\t", "whatever is\thypernym produce"));
    sandbox.write("votes", "source,target,verdict\negg,telur,yes\n");
    sandbox.rows(&format!("{BUILD} --reviewed votes --lmf out.xml"));
    assert_eq!(published(&sandbox)[0].relations, []);
}

#[test]
fn precision_is_taken_over_the_concepts_that_the_gold_wordnet_has() {
    let sandbox = with_wordnet();
    sandbox.write("gold", "id\twords\tgloss\nseat\tKursi|bangku\t\nchairman\tketua\t\n");
    let cuts = sandbox.rows(&format!("eval {BUILD} --gold gold"));
    let figures = |at: usize| ["min_score", "judged", "precision"].map(|name| &*cuts[at][name]);
    assert_eq!([figures(4), figures(9)], [["0.5", "2", "1.0"], ["0.0", "4", "0.5"]]);
    sandbox.fails(&format!("eval {BUILD}"), &["--gold"]);
}

#[test]
fn a_neighbour_decides_where_the_gloss_says_nothing() {
    let sandbox = trained("--rank 20");
    let concepts = "id\twords\tgloss\trelations\na\tbank\t\thypernym land\nb\tbank\t\thypernym firm
land\tground\tland beside a river or the sea\t\nfirm\tbusiness\ta company that keeps money\t\n";
    let senses = "id\twords\tgloss\n1\tbank\tperusahaan yang menyimpan uang\n2\tbank\ttanah di tepi sungai\n";
    sandbox.write("en.tsv", concepts).write("id.tsv", senses);
    let rows =
        sandbox.rows("concepts model en=en.tsv id=id.tsv --dictionary dictionary --concept bank --top 1");
    assert_eq!(links(&rows), ["a 2", "b 1"]);
}

#[test]
fn a_sense_of_another_part_of_speech_loses() {
    let sandbox = trained("--rank 20");
    sandbox.write("en.tsv", "id\tpos\twords\tgloss\nn\tnoun\tbank\tmoney\nv\tverb\tbank\tmoney\n");
    sandbox.write("id.tsv", "id\tpos\twords\tgloss\n1\tverb\tbank\tuang\n2\tnoun\tbank\tuang\n");
    let rows = sandbox.rows("concepts model en=en.tsv id=id.tsv --dictionary dictionary --top 1");
    assert_eq!(links(&rows), ["n 2", "v 1"]);
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn a_dictionary_gives_thousands_of_indonesian_links_that_wordnet_bahasa_has() {
    let sandbox = Sandbox::with_real_data();
    sandbox.rows("train en=data/panl/en.txt id=data/panl/id.txt -o model");
    let files = "en=data/wordnet30 --dictionary data/dict/en-id.tsv --gold data/omw/wn-data-ind.tab";
    let cuts = sandbox.rows(&format!("eval concepts model {files}"));
    let figure = |cut: &Row, name: &str| cut[name].parse::<f64>().unwrap();
    assert!(
        cuts.iter().any(|cut| figure(cut, "links") >= 5000.0 && figure(cut, "precision") >= 0.8),
        "{cuts:?}"
    );
}
