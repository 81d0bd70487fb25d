#include "tools/editor/model/steps.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

constexpr size_t kLongestSummary = 60;

// Steps that are off may hold others that are.
std::string with_marks_blanked(std::string text) {
  constexpr int kMostLayers = 8;
  bool found = text.find("off: ") != std::string::npos;
  for (int layer = 0; layer < kMostLayers && found; ++layer) {
    found = false;
    const compiler::Source source("", text);
    compiler::Diagnostics ignored;
    const auto blank = [&](size_t at, size_t size) { text.replace(at, size, size, ' '), found = true; };
    for (const compiler::Span& comment : compiler::tokenize(source, ignored).comments) {
      const bool first_on_line = skip_space(text, line_start(text, comment.begin)) == comment.begin;
      if (comment.text().starts_with(kOffLine) && first_on_line) blank(comment.begin, kOffLine.size());
      if (!comment.text().starts_with(kOffOpen) || !comment.text().ends_with(kOffClose)) continue;
      blank(comment.begin, kOffOpen.size());
      blank(comment.end - kOffClose.size(), kOffClose.size());
    }
  }
  return text;
}

uint32_t end_of_link(const Syntax& link) {
  const bool has_block = link.form == Form::Arguments && !link.children.empty();
  return has_block ? std::max(link.span.end, link.children.back().span.end) : link.span.end;
}

// Its first word, or the name that it calls.
std::string title_of(const Syntax& statement) {
  if (statement.form == Form::Actor || statement.form == Form::Animation) return std::string(statement.text());
  const std::string_view text = statement.span.text();
  return excerpt(text.substr(0, std::max<size_t>(text.find_first_of(" \t\n(:.{"), 1)), kLongestSummary);
}

}  // namespace

std::vector<Segment> segments_of(const Syntax& chain) {
  const std::string_view text = chain.span.source->text();
  const std::vector<Syntax>& links = chain.children;
  std::vector<Segment> segments = {{with_brackets(text, range_of(links[0].span), range_of(chain.span)), 0, 1}};
  for (size_t i = 1; i < links.size(); ++i) {
    if (links[i].form == Form::Member && i + 1 < links.size() && links[i + 1].form == Form::Arguments)
      segments.push_back({point_at(static_cast<uint32_t>(text.rfind('.', links[i].span.begin))), i});
    segments.back().end = i + 1;
    segments.back().range.end = end_of_link(links[i]);
  }
  return segments;
}

const Syntax& value_of(const Syntax& statement) {
  const bool named =
      statement.form >= Form::Binding && statement.form <= Form::Param && statement.form != Form::Animation;
  if (!named) return statement;
  return statement[0].form == Form::Marked ? statement[0][0] : statement[0];
}

const Syntax* body_of(const Syntax& statement) {
  if (statement.form == Form::Asset || statement.form == Form::Function) return &statement.children.back();
  const bool has_lines = statement.form == Form::Actor && statement.children.back()[0].form == Form::Lambda;
  return has_lines ? &statement.children.back()[0].children.back() : nullptr;
}

bool Step::binds() const { return kind == Kind::Statement && &value_of(*syntax) != syntax; }

Steps::Steps(std::string text) : text_(std::move(text)) {
  parsed_ = parse(with_marks_blanked(text_)) || parse(text_);  // someone's prose may begin with `off:` too
  for (const Syntax& declaration : tree_.declarations) {
    if (declaration.form != Form::Import) add_statement(declaration, nullptr);
  }
}

bool Steps::parse(std::string_view text) {
  source_ = std::make_unique<compiler::Source>("", text);
  compiler::Diagnostics diagnostics;
  tree_ = compiler::parse(*source_, diagnostics);
  return !diagnostics.failed();
}

Step& Steps::add(Step step, Step* parent) {
  std::vector<const Step*>& siblings = parent == nullptr ? roots_ : parent->children;
  const auto twins =
      std::count_if(siblings.begin(), siblings.end(), [&](const Step* other) { return other->title == step.title; });
  step.key = (parent == nullptr ? "" : parent->key + "/") + step.title + (twins == 0 ? "" : fmt::format("#{}", twins));
  step.parent = parent;
  note_marks(step);
  siblings.push_back(all_.emplace_back(std::make_unique<Step>(std::move(step))).get());
  return *all_.back();
}

void Steps::note_marks(Step& step) const {
  const auto marked = [&](uint32_t offset, std::string_view mark) {
    return std::string_view(text_).substr(offset).starts_with(mark) && source_->text()[offset + 1] == ' ';
  };
  if (step.kind == Step::Kind::Head) return;
  if (step.range.begin >= kOffOpen.size() && marked(step.range.begin - kOffOpen.size(), kOffOpen)) {
    const size_t close = text_.find(kOffClose, step.range.end);
    step.range = {static_cast<uint32_t>(step.range.begin - kOffOpen.size()),
                  static_cast<uint32_t>(close == std::string::npos ? step.range.end : close + kOffClose.size())};
    step.off = true;
  } else if (const uint32_t first = skip_space(text_, line_start(text_, step.range.begin));
             marked(first, kOffLine) && skip_space(source_->text(), first) == step.range.begin) {
    step.range.begin = first;
    step.off = true;
  }
}

void Steps::add_statement(const Syntax& syntax, Step* parent) {
  const Syntax& value = value_of(syntax);
  const bool heading = syntax.form == Form::Asset || syntax.form == Form::Function || syntax.form == Form::Keep;
  const bool named = heading || &value != &syntax;
  Step made = {heading ? Step::Kind::Heading : Step::Kind::Statement};
  made.title = named ? std::string(syntax.text()) : title_of(syntax);
  made.summary =
      excerpt(heading || body_of(syntax) != nullptr ? syntax.span.text().substr(0, syntax.span.text().find(' '))
                                                    : value.span.text(),
              kLongestSummary);
  made.syntax = &syntax;
  made.range = range_of(syntax.span);
  made.value_at = named ? syntax.name.begin : syntax.span.begin;
  Step& step = add(std::move(made), parent);
  if (step.off) return;
  if (value.form == Form::Chain) add_chain(value, step);
  if (const Syntax* body = body_of(syntax)) {
    for (const Syntax& inner : body->children) add_statement(inner, &step);
  }
}

// A head that is only a name has its own step elsewhere.
void Steps::add_chain(const Syntax& chain, Step& statement) {
  const std::vector<Segment> segments = segments_of(chain);
  for (size_t i = 0; i < segments.size() && segments.size() > 1; ++i) {
    const Segment& segment = segments[i];
    const bool call = segment.first + 1 < segment.end && chain[segment.first + 1].form == Form::Arguments;
    if (!call && (chain[0].form == Form::Name || chain[0].form == Form::Color)) continue;
    const Syntax& last = chain[segment.end - 1];
    Step made = {i == 0 ? Step::Kind::Head : Step::Kind::Link};
    made.title = call ? std::string(chain[segment.first].text()) : "formula";
    made.summary = excerpt(segment.range.in(source_->text()), kLongestSummary);
    made.syntax = &chain;
    made.segment = segment;
    made.range = segment.range;
    made.value_at = (last.form == Form::Arguments ? chain[segment.end - 2] : last).span.begin;
    statement.range.end = std::max(statement.range.end, add(std::move(made), &statement).range.end);
  }
}

const std::vector<const Step*>& Steps::siblings(const Step& step) const {
  return step.parent == nullptr ? roots_ : step.parent->children;
}

const Step* Steps::find(std::string_view key) const {
  const auto found = std::find_if(all_.begin(), all_.end(), [&](const auto& step) { return step->key == key; });
  return found == all_.end() ? nullptr : found->get();
}

const Step* Steps::innermost_at(uint32_t offset) const {
  const auto found =
      std::find_if(all_.rbegin(), all_.rend(), [&](const auto& step) { return step->range.holds(offset); });
  return found == all_.rend() ? nullptr : found->get();
}

const Step* Steps::asset(std::string_view name) const {
  const Step* last = nullptr;
  for (const Step* step : roots_) {
    if (!step->is_asset() || step->off) continue;
    if (step->title == name) return step;
    last = step;
  }
  return last;
}

}  // namespace leaven::editor
