#include "outcome.h"

#include <sstream>

namespace {

constexpr const char *kActivityNames[kActivities] = {
    "memory",    "load-hazard", "multiply-divide", "jump",  "branch", "multicycle-alu",
    "extension", "retire",      "fetch",           "dummy", "other"};

// Writes the punctuation of JSON. Nothing here needs escaping: text travels as hexadecimal.
class Json {
 public:
  Json &key(const char *name) {
    text(name);
    out_ << ':';
    first_ = true;
    return *this;
  }
  void open(char bracket) {
    separate() << bracket;
    first_ = true;
  }
  void close(char bracket) {
    out_ << bracket;
    first_ = false;
  }
  void number(uint64_t value) { separate() << value; }
  void text(const char *value) { separate() << '"' << value << '"'; }
  void row(std::initializer_list<uint64_t> values) {
    open('[');
    for (uint64_t value : values) number(value);
    close(']');
  }
  void hex(const void *data, size_t size) {
    std::string digits;
    for (auto *byte = static_cast<const uint8_t *>(data); size--; byte++) {
      digits += "0123456789abcdef"[*byte >> 4];
      digits += "0123456789abcdef"[*byte & 15];
    }
    text(digits.c_str());
  }
  std::string str() const { return out_.str(); }

 private:
  std::ostream &separate() {
    if (!first_) out_ << ',';
    first_ = false;
    return out_;
  }

  std::ostringstream out_;
  bool first_ = true;
};

void write_fault(Json &json, const Fault &fault) {
  json.open('{');
  json.key("kind").text(fault.kind);
  json.key("pc").number(fault.pc);
  json.key("value").number(fault.value);
  json.key("cause").number(fault.cause);
  const auto &given = fault.arguments;
  json.key("arguments").row({given[0], given[1], given[2], given[3]});
  json.close('}');
}

void write_counters(Json &json, const Counters &counters) {
  json.key("cycles").number(counters.cycles);
  json.key("fetches").number(counters.fetches);
  json.key("loads").number(counters.loads);
  json.key("stores").number(counters.stores);
  json.key("cache_read_bits").number(counters.cache_read_bits);
  json.key("cache_written_bits").number(counters.cache_written_bits);
  json.key("devices_reached").number(counters.devices_reached);
  json.key("activity").open('{');
  for (int i = 0; i < kActivities; i++) json.key(kActivityNames[i]).number(counters.activity[i]);
  json.close('}');
}

void write_profile(Json &json, const Profile &profile) {
  json.key("places").open('[');
  for (const auto &[pc, place] : profile.places) {
    if (place.tally.cycles) json.row({pc, place.word, place.tally.cycles, place.tally.instructions});
  }
  json.close(']');
  json.key("phases").open('[');
  for (const auto &[phase, tally] : profile.phases) {
    if (tally.cycles) json.row({phase.first, phase.second, tally.cycles, tally.instructions, tally.entries});
  }
  json.close(']');
  json.key("call_nodes").open('[');
  for (const auto &node : profile.calls.nodes) {
    if (node.depth)
      json.row({node.parent, node.function, node.own.cycles, node.own.instructions, node.own.entries});
  }
  json.close(']');
  json.key("functions").open('[');
  const auto totals = profile.calls.totals();
  for (size_t function = 0; function < totals.size(); function++) {
    if (totals[function].cycles) json.row({function, totals[function].cycles, totals[function].calls});
  }
  json.close(']');
}

}  // namespace

void print_outcome(FILE *file, const Outcome &outcome, const Job &job, const Ram &ram) {
  Json json;
  json.open('{');
  if (outcome.fault) write_fault(json.key("fault"), *outcome.fault);
  json.key("traps").open('[');
  for (const Fault &trap : outcome.traps) write_fault(json, trap);
  json.close(']');
  json.key("total_cycles").number(outcome.total_cycles);
  json.key("windows").number(outcome.windows);
  json.key("first_pc").number(outcome.first_pc);
  json.key("last_pc").number(outcome.last_pc);
  json.key("stack_bytes").number(outcome.stack_bytes);
  json.key("call_returned").number(outcome.call_returned);
  json.key("returned").number(outcome.returned);
  if (outcome.status) json.key("status").number(*outcome.status);
  json.key("implied").number(outcome.implied);
  json.key("restarts").number(outcome.restarts);
  json.key("discarded_cycles").number(outcome.discarded_cycles);
  json.key("setup_cycles").number(outcome.setup_cycles);
  json.key("kept_state").number(outcome.kept_state);
  json.key("counters_read").number(outcome.counters_read);
  json.key("heap").row({outcome.heap.start, outcome.heap.size});
  json.key("heap_refused").number(outcome.heap_refused);
  json.key("watches").open('[');
  for (const Watches::Hits &hits : outcome.watches) json.row({hits.inside, hits.outside});
  json.close(']');
  write_counters(json, outcome.counters);
  if (outcome.profile) write_profile(json, *outcome.profile);
  json.key("behaviour").number(outcome.behaviour);
  json.key("after_reset").open('[');
  for (uint64_t digest : outcome.after_reset) json.number(digest);
  json.close(']');
  json.key("console").hex(outcome.console.data(), outcome.console.size());
  json.key("memory").open('[');
  for (const Range &range : job.reads) json.hex(ram.view(range), range.size);
  json.close(']');
  json.close('}');
  std::fprintf(file, "%s\n", json.str().c_str());
}
