//! What can be wrong with a catalogue.

use std::collections::{BTreeMap, BTreeSet};

use icu_locale_core::Locale;
use icu_plurals::PluralRules;
use parlor_protocol::catalogue::{Catalogue, Entry};

use crate::{
    run_time_keys::words_for,
    sources::{Call, Names, Sources},
};

/// Every fault, as a line to print. The first catalogue is the English one.
pub fn faults(catalogues: &[(&str, Catalogue)], sources: &Sources) -> Vec<String> {
    let mut faults = Vec::new();
    let calls = sources.calls();
    let mut uses = BTreeMap::<String, Vec<&Call>>::new();
    for call in &calls {
        let keys = keys_of(call, catalogues, sources).unwrap_or_else(|| {
            faults.push(format!("{}: {} is not listed in run_time_keys.rs", call.path, call.key));
            Names::new()
        });
        keys.into_iter().for_each(|key| uses.entry(key).or_default().push(call));
    }

    let (english_tag, english) = &catalogues[0];
    for (tag, catalogue) in catalogues {
        let mut report = |key: &str, fault: &str| faults.push(format!("{tag}: {key} {fault}"));
        // The server sends these in English.
        let is_needed = |key: &str| {
            tag != english_tag || !(key.starts_with("said.") || key.starts_with("code."))
        };
        for key in uses.keys().filter(|key| is_needed(key) && !catalogue.contains_key(*key)) {
            report(key, "is missing");
        }
        for (key, entry) in catalogue {
            let Some(calls) = uses.get(key).filter(|_| is_needed(key)) else {
                report(key, "is unused");
                continue;
            };
            let original = english.get(key);
            let of_placeholders = placeholder_faults(entry, original, calls);
            for fault in of_placeholders.into_iter().chain(plural_fault(tag, entry, original)) {
                report(key, &fault);
            }
        }
    }
    faults
}

/// The keys that a call may look up, or none if it builds them in an unknown way.
fn keys_of(call: &Call, catalogues: &[(&str, Catalogue)], sources: &Sources) -> Option<Names> {
    if !call.key.contains('*') {
        return Some([call.key.clone()].into());
    }
    let words = words_for(&call.key, sources)?;
    let present = catalogues.iter().flat_map(|(_, catalogue)| catalogue.keys());
    let required = words.required.iter().map(|word| call.key.replace('*', word));
    Some(present.filter(|key| words.can_build(&call.key, key)).cloned().chain(required).collect())
}

fn placeholder_faults(entry: &Entry, english: Option<&Entry>, calls: &[&Call]) -> Names {
    let mut faults = Names::new();
    for has in forms(entry).into_values().map(placeholders) {
        let original = english.and_then(|entry| forms(entry).remove("other")).map(placeholders);
        if let Some(original) = original.filter(|original| *original != has) {
            faults.insert(format!("has {has:?}, but English has {original:?}"));
        }
        for Call { path, key, args } in calls {
            // One call that serves several keys may give more than some of them need.
            let fits = |args| if key.contains('*') { has.is_subset(args) } else { has == *args };
            if let Some(args) = args.as_ref().filter(|args| !fits(args)) {
                faults.insert(format!("has {has:?}, but {path} gives {args:?}"));
            }
        }
    }
    faults
}

fn plural_fault(tag: &str, entry: &Entry, english: Option<&Entry>) -> Option<String> {
    let is_plural = match entry {
        Entry::Plural { by, forms } => {
            if !forms.values().all(|form| placeholders(form).contains(by)) {
                return Some(format!("has no {{{by}}} to select its form"));
            }
            true
        }
        Entry::Plain(_) => english.is_some_and(counts_a_noun),
    };
    let rules = PluralRules::try_new_cardinal(tag.parse::<Locale>().unwrap().into()).unwrap();
    let needed: Names = rules.categories().map(|it| format!("{it:?}").to_lowercase()).collect();
    let has: BTreeSet<_> = forms(entry).into_keys().map(str::to_owned).collect();
    (is_plural && has != needed).then(|| format!("needs exactly the forms {needed:?}"))
}

/// Whether an English sentence has plural forms, or should have, as `{count} moves` should.
fn counts_a_noun(english: &Entry) -> bool {
    let Entry::Plain(text) = english else { return true };
    let after = text.split_once("{count} ").map_or("", |(_, after)| after);
    let word = after.split(|c: char| !c.is_alphabetic()).next().unwrap();
    word.len() > 1 && word.ends_with('s')
}

/// A plain sentence is the form `other`, which is the only one that some languages have.
fn forms(entry: &Entry) -> BTreeMap<&str, &str> {
    match entry {
        Entry::Plain(text) => [("other", text.as_str())].into(),
        Entry::Plural { forms, .. } => {
            forms.iter().map(|(name, text)| (&**name, &**text)).collect()
        }
    }
}

fn placeholders(template: &str) -> Names {
    template
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0.to_owned()))
        .collect()
}
