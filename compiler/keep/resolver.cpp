#include "compiler/keep/resolver.hpp"

#include "compiler/keep/dial.hpp"
#include "formats/hash.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::compiler::keep {

size_t Resolved::count(Severity severity) const {
  return std::count_if(reports.begin(), reports.end(),
                       [&](const Diagnostic& each) { return each.severity == severity; });
}

// The first run only watches, so it settles just as a game's does.
Resolved settle(Subject& subject, const Choice& choice) {
  const Snapshot nothing;
  Replay watcher(nothing);
  Resolved base;
  if (!subject.run(choice, watcher)) {
    base.error = subject.error();
    return base;
  }
  base.snapshot = watcher.take_snapshot(subject.machine().workshop().draws);
  return resolve(subject, choice, base, {}, Manner::Strict);
}

// The draws in a list have names only once the list is known, so one that had to be drawn takes a second run.
Resolved resolve(Subject& subject, const Choice& choice, const Resolved& base, const std::vector<Line>& lines,
                 Manner manner) {
  Resolver first(subject, base, base.snapshot, lines, manner);
  Resolved found = first.run(choice);
  if (found.error.failed() || !first.drew_lists) return found;
  return Resolver(subject, base, found.snapshot, lines, manner).run(choice);
}

Resolved Resolver::run(const Choice& choice) {
  if (subject_.run(choice, *this)) {
    if (manner_ == Manner::Strict && found_.ok()) report_unread();
    found_.snapshot = take_snapshot(subject_.machine().workshop().draws);
    std::stable_sort(found_.named.begin(), found_.named.end(),
                     [](const Named& a, const Named& b) { return a.address.order < b.address.order; });
  }
  found_.error = subject_.error();
  if (timed_list != vm::kNoOffset)
    report(Severity::Error, subject_.linked().note_at(timed_list)->span,
           "these modifiers cannot be kept, since their count or rules change with the frame or the direction");
  return std::move(found_);
}

void Resolver::begin_round() {
  Replay::begin_round();
  found_ = {};
  names_.clear();
  met_.clear();
  lines_.clear();
  for (const Line& line : top_lines_) lines_[line.name] = {&line};
}

// A name belongs to the first draw that has it, and a draw keeps its first name.
std::optional<Named> Resolver::meet(const vm::Call& call) {
  if (call.pin() != 0 || met_.contains(call.id())) return std::nullopt;
  std::optional<Address> address = subject_.labels().address_of(call.trail(), open_);
  if (!address || !names_.insert(address->name).second) return std::nullopt;
  met_[call.id()] = 0;
  Named named = {call.id(), &subject_.node_of(call), std::move(*address)};
  named.shown.name = named.address.name.substr(named.address.local);
  return named;
}

const Line* Resolver::take_line(const std::string& name) {
  const auto found = lines_.find(name);
  if (found == lines_.end()) return nullptr;
  found->second.read = true;
  return found->second.line;
}

vm::Value Resolver::build(vm::Call& call) {
  if (is_modified(call)) return build_modifiers(call);
  if (const auto given = found_.given.find(call.id()); given != found_.given.end())
    return vm::give_kept(call, given->second);
  if (const auto met = met_.find(call.id()); met != met_.end() && met->second != 0) return afresh(call, met->second);
  std::optional<Named> named = meet(call);
  if (!named) return Replay::build(call);

  const Dial dial(call, *named->node);
  const Line* line = take_line(named->address.name);
  const vm::Value value = line == nullptr ? Replay::build(call) : give_line(call, *named, *line);
  if (!call.has_drawn() || !value.given()) return value;

  const auto base = base_.snapshot.draws.find(call.id());
  named->raw = dial.raw();
  named->listed = line != nullptr;
  named->bits = call.drawn_bits();
  named->changed = !named->shown.text.empty() ||
                   named->bits != (base == base_.snapshot.draws.end() ? combine(call.key(), 0) : base->second.bits);
  if (named->shown.text.empty()) named->shown.text = dial.text_of(named->bits);
  found_.named.push_back(std::move(*named));
  return value;
}

// Sets the text that is shown, unless it is that of some bits.
vm::Value Resolver::give_line(vm::Call& call, Named& named, const Line& line) {
  using Fit = Dial::Fit;
  if (line.mutation != 0) return afresh(call, line.mutation);
  const Dial dial(call, *named.node);
  const auto base = base_.snapshot.draws.find(call.id());
  const uint64_t bits = base == base_.snapshot.draws.end() ? combine(call.key(), 0) : base->second.bits;
  std::string text = line.text;
  Dial::Reading reading = dial.read(text, bits);
  if (manner_ == Manner::Mending && reading.fit != Fit::Fits && !(line.wild && reading.fit == Fit::Outside)) {
    text = reading.nearest.empty() ? line.second_text : reading.nearest;
    reading = dial.read(text, bits);
    if (reading.fit != Fit::Fits) return afresh(call, combine_name(0, line.name.c_str()) | 1);
  }

  const std::string message = fmt::format("`{}` {}", line.name, reading.fault);
  if (reading.fit == Fit::Wrong) return refuse(call, line.value_span, message);
  if (reading.fit == Fit::Outside) report(Severity::Warning, line.value_span, message);
  if (reading.fit == Fit::Forbidden) {
    report(Severity::Error, line.value_span, message);
    report(Severity::Note, named.node->span, "the weights are here");
    call.reject("seed %: a kept option at byte % has a weight of 0");
  }
  named.shown.wild = reading.fit == Fit::Outside;
  if (reading.value.form > KeptForm::Bits) named.shown.text = text;
  return vm::give_kept(call, found_.given[call.id()] = reading.value);
}

// A second run knows what the first drew.
vm::Value Resolver::afresh(vm::Call& call, uint64_t salt) {
  if (&known_ != &base_.snapshot) return Replay::build(call);
  return draw(call, met_[call.id()] = salt);
}

void Resolver::report_unread() {
  for (const auto& [name, waiting] : lines_) {
    if (waiting.read) continue;
    const Line& line = *waiting.line;
    if (subject_.labels().could_name(line.name, waiting.modifier)) {
      report(Severity::Warning, line.span,
             fmt::format("this variant never draws `{}`, so it has no effect", line.name));
      continue;
    }
    const std::string_view lead = std::string_view(name).substr(0, name.size() - line.name.size());
    std::vector<std::string_view> known;
    for (const Named& named : found_.named) {
      if (named.address.local == lead.size() && named.address.name.starts_with(lead)) known.push_back(named.shown.name);
    }
    report(Severity::Error, line.span,
           fmt::format("{} draws nothing called `{}`{}",
                       waiting.modifier != nullptr ? "this modifier"
                                                   : fmt::format("`{}`", subject_.linked().routines.back()->name()),
                       line.name, suggest_or_list(line.name, known, "it draws")));
  }
}

void Resolver::report(Severity severity, const Span& span, std::string message) {
  found_.reports.push_back({severity, span, std::move(message)});
}

vm::Value Resolver::refuse(vm::Call& call, const Span& span, std::string message) {
  report(Severity::Error, span, std::move(message));
  return call.refuse("a kept line is wrong");
}

}  // namespace leaven::compiler::keep
