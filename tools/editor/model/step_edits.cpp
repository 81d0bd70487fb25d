#include "tools/editor/model/step_edits.hpp"

#include "formats/files/file_io.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

constexpr size_t kLongestLine = 90;

// Its whole lines with the last line feed, unless it shares them with more than a comment.
std::optional<Range> own_lines(std::string_view text, Range range) {
  const Range lines = {line_start(text, range.begin), line_end(text, range.end)};
  const uint32_t after = skip_space(text, range.end);
  if (skip_space(text, lines.begin) != range.begin || (after < lines.end && !text.substr(after).starts_with("//")))
    return std::nullopt;
  return Range{lines.begin, std::min(lines.end + 1, static_cast<uint32_t>(text.size()))};
}

// The comment that opens a file is about the file.
Range with_comments_above(std::string_view text, Range lines) {
  uint32_t begin = lines.begin;
  while (begin > 0) {
    const uint32_t above = line_start(text, begin - 1);
    const std::string_view line = text.substr(std::min(skip_space(text, above), begin - 1));
    if (!line.starts_with("//") || line.starts_with(kOffLine)) return {begin, lines.end};
    begin = above;
  }
  return lines;
}

Proposal switched_on(std::string_view text, const Step& step) {
  const Range range = step.range;
  if (range.in(text).starts_with(kOffOpen)) {
    const std::string_view inner = range.in(text).substr(kOffOpen.size());
    return {{{range, std::string(inner.substr(0, inner.rfind(kOffClose)))}}, range.begin};
  }
  Edit edit;
  for (uint32_t at = range.begin; at < range.end; at = skip_space(text, line_end(text, at))) {
    if (text.substr(at).starts_with(kOffLine)) edit.push_back({{at, at + static_cast<uint32_t>(kOffLine.size())}, ""});
  }
  return {edit, range.begin};
}

// The texts change places, and what lies between them stays.
Proposal rotated(std::string_view text, const std::vector<const Step*>& siblings, size_t from, size_t to) {
  std::vector<const Step*> order = siblings;
  order.erase(order.begin() + static_cast<ptrdiff_t>(from));
  order.insert(order.begin() + static_cast<ptrdiff_t>(to), siblings[from]);
  Proposal proposal = {{}, siblings[to]->range.begin};
  for (size_t i = std::min(from, to); i <= std::max(from, to); ++i) {
    const Range slot = siblings[i]->range;
    proposal.edit.push_back({slot, std::string(order[i]->range.in(text))});
    if (i < to) *proposal.focus += static_cast<uint32_t>(proposal.edit.back().text.size()) - (slot.end - slot.begin);
  }
  return proposal;
}

std::string call_of(const Signature& callee, bool piped, std::string_view file) {
  std::string arguments;
  std::string block;
  bool in_place = true;
  for (size_t i = piped ? 1 : 0; i < callee.parameters.size(); ++i) {
    const Parameter& parameter = callee.parameters[i];
    const bool paint =
        piped && i == 1 && parameter.name == "color" && parameter.fallback.empty();  // or nothing would show
    if (parameter.is_block()) block = " { }";
    if (parameter.is_block() || (!parameter.required && !paint)) {
      in_place = false;
      continue;
    }
    arguments += fmt::format("{}{}{}", arguments.empty() ? "" : ", ", in_place ? "" : parameter.name + ": ",
                             parameter.is_file() ? fmt::format("\"{}\"", file) : parameter.example);
  }
  return fmt::format("{}({}){}", callee.name, arguments, block);
}

// A chain that has a link to a line gets another line.
Proposal with_link(const Steps& steps, const Step& anchor, const std::string& call) {
  const std::string_view text = steps.text();
  const Step& statement = anchor.statement();
  const Syntax& value = value_of(*statement.syntax);
  const uint32_t end = anchor.in_chain() ? anchor.range.end : statement.range.end;
  if (value.span.begin == statement.syntax->name.begin) {  // as in `out color`
    const std::string lead = fmt::format(" = {}", value.text());
    return {{{point_at(end), lead + "." + call}}, end + lead.size()};
  }
  const Range whole = with_brackets(text, range_of(value.span), statement.range);
  const bool loose =
      value.form != Form::Chain && value.form != Form::Name && value.form != Form::Color && value.form != Form::List;
  if (loose && whole == range_of(value.span))
    return {{{point_at(whole.begin), "("}, {point_at(end), ")." + call}}, end + 2};
  const Step* last = anchor.in_chain() ? &anchor : (statement.children.empty() ? nullptr : statement.children.back());
  const std::optional<Range> lines =
      last != nullptr && last->kind == Step::Kind::Link ? own_lines(text, last->range) : std::nullopt;
  const bool too_long = end == statement.range.end && own_lines(text, statement.range) &&
                        end - line_start(text, end) + call.size() > kLongestLine;
  if (!lines && !too_long) return {{{point_at(end), "." + call}}, end};
  const std::string indent = lines ? std::string(indent_at(text, last->range.begin))
                                   : std::string(indent_at(text, statement.range.begin)) + "  ";
  const uint32_t at = line_end(text, end);
  return {{{point_at(at), fmt::format("\n{}.{}", indent, call)}}, at + 1 + indent.size()};
}

}  // namespace

Proposal deleted(const Steps& steps, const Step& step) {
  if (step.kind == Step::Kind::Head) throw Failure("a chain needs its start; delete the whole step");
  const std::string_view text = steps.text();
  if (const std::optional<Range> lines = own_lines(text, step.range)) return {{{*lines, ""}}};
  Range range = step.range;
  const uint32_t after = skip_space(text, range.end);
  const bool first_on_line = skip_space(text, line_start(text, range.begin)) == range.begin;
  if (!step.in_chain() && text.substr(after).starts_with(';'))
    range.end = std::min(skip_space(text, after + 1), line_end(text, after));
  if (!step.in_chain() && range == step.range && !first_on_line) range.begin = skip_space_back(text, range.begin);
  return {{{range, ""}}};
}

Proposal switched(const Steps& steps, const Step& step) {
  const std::string_view text = steps.text();
  if (step.off) return switched_on(text, step);
  if (step.kind == Step::Kind::Head) throw Failure("a chain needs its start; switch off the whole step");
  if (step.in_chain() || !own_lines(text, step.range)) {
    if (step.range.in(text).find("*/") != std::string_view::npos)
      throw Failure("this step holds a /* comment */, and those do not nest");
    return {{{step.range, fmt::format("{}{}{}", kOffOpen, step.range.in(text), kOffClose)}}, step.range.begin};
  }
  Edit edit;
  const size_t indent = indent_at(text, step.range.begin).size();
  for (uint32_t at = step.range.begin; at < step.range.end; at = skip_space(text, line_end(text, at)))
    edit.push_back({point_at(std::min<uint32_t>(at, line_start(text, at) + indent)), std::string(kOffLine)});
  return {edit, step.range.begin};
}

Proposal moved(const Steps& steps, const Step& step, const Step& target) {
  const std::string_view text = steps.text();
  const std::vector<const Step*>& siblings = steps.siblings(step);
  const auto place_of = [&](const Step& each) {
    return static_cast<size_t>(std::find(siblings.begin(), siblings.end(), &each) - siblings.begin());
  };
  if (step.parent != target.parent) throw Failure("a step moves only among those beside it");
  if (step.kind == Step::Kind::Head || target.kind == Step::Kind::Head)
    throw Failure("the start of a chain stays first");
  const std::optional<Range> own = own_lines(text, step.range);
  const std::optional<Range> other = own_lines(text, target.range);
  if (&step == &target || !own || !other || !own->in(text).ends_with('\n') || !other->in(text).ends_with('\n'))
    return rotated(text, siblings, place_of(step), place_of(target));
  const Range lines = with_comments_above(text, *own);
  const bool down = target.range.begin > step.range.begin;
  const uint32_t at = down ? other->end : with_comments_above(text, *other).begin;
  return {{{lines, ""}, {point_at(at), std::string(lines.in(text))}},
          at + step.range.begin - (down ? lines.end : lines.begin)};
}

Proposal with_statement(const Steps& steps, const Step& anchor, std::string_view statement) {
  const std::string_view text = steps.text();
  const Syntax* body = anchor.off ? nullptr : body_of(*anchor.syntax);
  const Step* before = body == nullptr ? &anchor.statement() : nullptr;
  for (const Step* child : body == nullptr ? std::vector<const Step*>() : anchor.children) {
    const bool result = child->syntax->form == Form::Output ||
                        (anchor.syntax->form == Form::Function && child == anchor.children.back());
    if (result) break;
    before = child;
  }
  if (before == nullptr && body == nullptr) throw Failure("there is no place for a step here");
  const uint32_t after = before != nullptr ? before->range.end : body->span.begin + 1;
  const uint32_t rest = skip_space(text, after);
  const bool ends_line = rest >= line_end(text, after) || text.substr(rest).starts_with("//");
  const bool follows_line =
      before != nullptr && skip_space(text, line_start(text, before->range.begin)) == before->range.begin;
  const std::string indent =
      std::string(indent_at(text, before != nullptr ? before->range.begin : after)) + (follows_line ? "" : "  ");
  std::string lines = "\n" + indent;
  for (const char letter : statement) lines += letter == '\n' ? "\n" + indent : std::string(1, letter);
  const uint32_t at = ends_line ? line_end(text, after) : after;
  return {{{point_at(at), ends_line ? lines : lines + "\n" + indent}}, at + 1 + indent.size()};
}

std::vector<Proposal> additions(const Steps& steps, const Step& anchor, const Signature& callee,
                                std::string_view file) {
  std::vector<Proposal> ways;
  const Step& statement = anchor.statement();
  const bool has_value = !statement.off && statement.syntax->form != Form::Param &&
                         (statement.binds() || statement.syntax->form == Form::Chain);
  if (callee.step && has_value) ways.push_back(with_link(steps, anchor, call_of(callee, true, file)));
  const std::string call = call_of(callee, false, file);
  const std::string binding = fmt::format("{} = {}", unused_name(steps, callee.name + "_1"), call);
  if (callee.acts || !callee.step) ways.push_back(with_statement(steps, anchor, callee.acts ? call : binding));
  if (!callee.step || ways.empty()) ways.push_back(with_statement(steps, anchor, callee.step ? binding : call));
  return ways;
}

std::string unused_name(const Steps& steps, std::string_view stem) {
  const std::string_view text = steps.text();
  const auto taken = [&](const std::string& name) {
    for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
      const size_t end = at + name.size();
      if ((at == 0 || !is_name_part(text[at - 1])) && (end == text.size() || !is_name_part(text[end]))) return true;
    }
    return false;
  };
  std::string name(stem);
  if (stem.ends_with("_1")) stem.remove_suffix(2);
  for (int number = 2; taken(name); ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

std::vector<const Step*> earlier_bindings(const Steps& steps, const Step& step) {
  std::vector<const Step*> found;
  for (const Step* at = &step.statement(); at != nullptr; at = at->parent) {
    const std::vector<const Step*>& siblings = steps.siblings(*at);
    for (auto next = std::find(siblings.rbegin(), siblings.rend(), at) + 1; next != siblings.rend(); ++next) {
      const auto hides = [&](const Step* nearer) { return nearer->title == (*next)->title; };
      if ((*next)->binds() && !(*next)->off && std::none_of(found.begin(), found.end(), hides)) found.push_back(*next);
    }
  }
  return found;
}

}  // namespace leaven::editor
