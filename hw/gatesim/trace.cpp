#include "trace.h"

#include <stdexcept>

Trace::Trace(const TraceFiles &files)
    : files_(files), ports_(files.ports, std::ios::binary), snapshots_(files.snapshots, std::ios::binary) {
  ports_.seekg(files.offset);
  drop(0);
  if (ahead_.empty()) throw std::runtime_error("the port trace is missing or holds no cycle");
}

void Trace::drop(size_t count) {
  ahead_.erase(ahead_.begin(), ahead_.begin() + count);
  while (ahead_.size() <= kWordBits && readStretch()) {
  }
}

bool Trace::readStretch() {
  Sheet records((files_.recordBytes + 7) / 8);
  int cycles = 0;
  while (cycles < kWordBits &&
         ports_.read(reinterpret_cast<char *>(records.row(cycles)), files_.recordBytes)) {
    ++cycles;
  }
  if (!cycles) return false;
  records.transpose();
  Stretch stretch{cycle_, lowBits(cycles), std::vector<Word>(8 * files_.recordBytes),
                  std::vector<Word>((files_.snapshotBytes + 7) / 8)};
  for (size_t bit = 0; bit < stretch.bits.size(); ++bit) {
    stretch.bits[bit] = records.row(bit % kWordBits)[bit / kWordBits] & stretch.exists;
  }
  if (!snapshots_.read(reinterpret_cast<char *>(stretch.snapshot.data()), files_.snapshotBytes)) {
    stretch.snapshot.clear();
  }
  ahead_.push_back(std::move(stretch));
  cycle_ += cycles;
  return true;
}
