//! What an interpreter has worked out about a list, found again without reading the list.

use std::rc::Rc;

use rustc_hash::FxHashMap;

/// It keeps each list alive, so that no other can come to lie at its address.
pub struct ByList<Item, Note>(FxHashMap<*const Item, (Rc<[Item]>, Rc<Note>)>);

impl<Item, Note> Default for ByList<Item, Note> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Item, Note> ByList<Item, Note> {
    pub fn get(&self, list: &Rc<[Item]>) -> Option<Rc<Note>> {
        self.0.get(&list.as_ptr()).map(|entry| entry.1.clone())
    }

    pub fn insert(&mut self, list: &Rc<[Item]>, note: Note) -> Rc<Note> {
        let note = Rc::new(note);
        self.0.insert(list.as_ptr(), (list.clone(), note.clone()));
        note
    }
}
