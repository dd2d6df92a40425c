#include "trace.h"

#include <stdexcept>

Trace::Trace(const TraceFiles &files)
    : files_(files),
      ports_(files.ports, std::ios::binary),
      snapshots_(files.snapshots == files.ports ? ports_ : snapshotsApart_) {
  if (files.snapshots != files.ports) snapshotsApart_.open(files.snapshots, std::ios::binary);
  ports_.ignore(files.offset);
  drop(0);
  if (ahead_.empty()) throw std::runtime_error("the port trace is missing or holds no cycle");
}

void Trace::drop(size_t count) {
  ahead_.erase(ahead_.begin(), ahead_.begin() + count);
  while (ahead_.size() <= kWordBits) {
    std::vector<Word> snapshot((files_.snapshotBytes + 7) / 8);
    if (!snapshots_.read(reinterpret_cast<char *>(snapshot.data()), files_.snapshotBytes)) snapshot.clear();
    std::optional<Stretch> stretch = readPorts();
    if (!stretch) return;
    stretch->snapshot = std::move(snapshot);
    ahead_.push_back(std::move(*stretch));
  }
}

std::optional<Stretch> Trace::readPorts() {
  Sheet records((files_.recordBytes + 7) / 8);
  int cycles = 0;
  while (cycles < kWordBits &&
         ports_.read(reinterpret_cast<char *>(records.row(cycles)), files_.recordBytes)) {
    ++cycles;
  }
  if (!cycles) return std::nullopt;
  records.transpose();
  Stretch stretch{cycle_, lowBits(cycles), std::vector<Word>(8 * files_.recordBytes), {}};
  for (size_t bit = 0; bit < stretch.bits.size(); ++bit) {
    stretch.bits[bit] = records.row(bit % kWordBits)[bit / kWordBits] & stretch.exists;
  }
  cycle_ += cycles;
  return stretch;
}
