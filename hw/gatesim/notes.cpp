#include "notes.h"

#include <cstdio>

void Notebook::add(const Note &note) {
  if (!file_) return;
  bytes_ +=
      sizeof note.firstCycle + sizeof note.strata + sizeof(Word) * (note.start.size() + note.inputs.size());
  if (bytes_ > mostBytes_) {
    file_.reset();
    std::remove(path_.c_str());
    return;
  }
  file_->write(&note.firstCycle, 1);
  file_->write(&note.strata, 1);
  file_->write(note.start);
  file_->write(note.inputs);
}

bool Notebook::finish() {
  if (file_) file_->finish();
  return file_.has_value();
}

void readNotes(const Circuit &circuit, const std::string &path, const NoteTaker &take) {
  Note note;
  note.start.resize(wordsFor(circuit.storage.size()));
  note.inputs.resize(circuit.inputBits.size());
  for (Reader file(path); !file.atEnd();) {
    note.firstCycle = file.next<uint64_t>();
    note.strata = file.next<decltype(note.strata)>();
    file.fill(note.start);
    file.fill(note.inputs);
    take(note);
  }
}
