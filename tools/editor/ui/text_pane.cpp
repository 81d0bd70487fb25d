#include "tools/editor/ui/text_pane.hpp"

#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leaven::editor {
namespace {

constexpr ImU32 kCommentInk = IM_COL32(128, 146, 124, 255);
constexpr ImU32 kCallInk = IM_COL32(214, 190, 250, 255);

ImU32 ink_of(const compiler::Token& token, const compiler::Token& next) {
  using compiler::TokenKind;
  if (token.kind == TokenKind::Number || token.kind == TokenKind::Size || token.kind == TokenKind::Color) return kCool;
  if (token.kind == TokenKind::String) return kGood;
  if (token.kind != TokenKind::Name) return token.is("..") || token.is("~") ? kAccent : kFaintInk;
  const bool leads = token.starts_line && !next.starts_line && next.kind != TokenKind::Symbol;
  if (compiler::is_keyword(token.span.text()) || leads) return kAccent;
  return next.is("(") ? kCallInk : (next.is(":") ? kFaintInk : kInk);
}

// ImGui's box holds only valid characters of up to three bytes. Each byte of any other stands as a question mark, so
// offsets agree with the document's, to which only the changes go.
std::string as_the_box_can_hold(std::string text) {
  for (size_t at = 0; at < text.size();) {
    unsigned point = 0;
    ImTextCharFromUtf8(&point, &text[at], text.data() + text.size());
    char again[5] = {};
    const std::string_view encoded = ImTextCharToUtf8(again, point);
    const bool survives = !encoded.empty() && std::string_view(text).substr(at).starts_with(encoded);
    if (!survives) text[at] = '?';
    at += survives ? encoded.size() : 1;
  }
  return text;
}

ImU32 ink_of(const Problem& problem) { return problem.severity == compiler::Severity::Error ? kBad : kAccent; }

float width_of(std::string_view text) {
  return ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text.begin(), text.end()).x;
}

}  // namespace

void TextPane::take_text(const Document& document) {
  if (std::exchange(revision_, document.revision()) == document.revision()) return;
  std::string shown = as_the_box_can_hold(document.text());
  outdated_ = outdated_ || text_ != shown;
  text_ = std::move(shown);
  source_ = std::make_unique<compiler::Source>("", text_);
  compiler::Diagnostics ignored;
  const compiler::Tokens all = tokenize(*source_, ignored);
  runs_.clear();
  for (size_t i = 0; i + 1 < all.tokens.size(); ++i)
    runs_.push_back({range_of(all.tokens[i].span), ink_of(all.tokens[i], all.tokens[i + 1])});
  const uint32_t lexed = runs_.empty() ? 0 : runs_.back().range.end;
  const auto add_lines = [&](Range range, ImU32 ink) {
    for (uint32_t at = range.begin; at < range.end; at = line_end(text_, at) + 1)
      runs_.push_back({{at, std::min(line_end(text_, at), range.end)}, ink});
  };
  for (const compiler::Span& comment : all.comments) add_lines(range_of(comment), kCommentInk);
  if (ignored.full()) add_lines({lexed, static_cast<uint32_t>(text_.size())}, kInk);
  std::sort(runs_.begin(), runs_.end(), [](const Run& a, const Run& b) { return a.range.begin < b.range.begin; });
  widest_ = 0;
  for (uint32_t line = 1; line <= source_->line_of(text_.size()); ++line)
    widest_ = std::max(widest_, static_cast<float>(source_->line(line).size()));
}

// While it has the keyboard, the box keeps a copy of its own.
void TextPane::on_input(ImGuiInputTextCallbackData& data) {
  const std::string_view held(data.Buf, data.BufTextLen);
  if (std::exchange(outdated_, false) && held != source_->text()) {
    const Splice change = difference(held, source_->text());
    const auto begin = static_cast<int>(change.range.begin);
    data.DeleteChars(begin, static_cast<int>(change.range.end) - begin);
    ImVector<char>& buffer =
        ImGui::GetCurrentContext()->InputTextState.TextA;  // it may be smaller than ImGui takes it for
    buffer.reserve(data.BufSize + 1);
    data.Buf = buffer.Data;
    data.InsertChars(begin, change.text.c_str());
    data.SelectionStart = data.SelectionEnd = data.CursorPos = begin + static_cast<int>(change.text.size());
  } else if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter)) && data.CursorPos > 0 &&
             held[data.CursorPos - 1] == '\n') {
    const uint32_t above = data.CursorPos - 1;
    const bool opens = above > 0 && held[above - 1] == '{';
    data.InsertChars(data.CursorPos, (std::string(indent_at(held, above)) + (opens ? "  " : "")).c_str());
  }
  cursor_ = data.CursorPos;
}

ImVec2 TextPane::place_of(uint32_t offset) const {
  const std::string_view text = source_->text();
  offset = std::min(offset, static_cast<uint32_t>(text.size()));
  const uint32_t line = source_->line_of(offset);
  return origin_ + ImVec2(width_of(Range{source_->line_start(line), offset}.in(text)),
                          static_cast<float>(line - 1) * ImGui::GetFontSize());
}

void TextPane::draw_text(const Desk& desk) {
  const std::string_view text = source_->text();
  const float height = ImGui::GetFontSize();
  const uint32_t lines = source_->line_of(text.size());
  const uint32_t first = std::min(static_cast<uint32_t>(ImGui::GetScrollY() / height) + 1, lines);
  const uint32_t last = std::min(first + static_cast<uint32_t>(ImGui::GetWindowHeight() / height) + 1, lines);
  auto run = std::partition_point(runs_.begin(), runs_.end(),
                                  [&](const Run& each) { return each.range.begin < source_->line_start(first); });
  for (; run != runs_.end() && source_->line_of(run->range.begin) <= last; ++run)
    write_at(place_of(run->range.begin), run->range.in(text), run->color);
  for (uint32_t line = first; line <= last; ++line) {
    const std::vector<Problem>& problems = desk.session.problems();
    const auto problem =
        std::find_if(problems.begin(), problems.end(), [&](const Problem& each) { return each.line == line; });
    const std::string number = std::to_string(line);
    const ImVec2 start = place_of(source_->line_start(line));
    write_at(start - ImVec2(width_of(number) + em(), 0), number,
             problem == problems.end() ? faded(kFaintInk, 130) : ink_of(*problem));
    if (problem != problems.end())
      write_at(start + ImVec2(width_of(source_->line(line)) + 2 * em(), 0), problem->message, ink_of(*problem),
               desk.fonts.small);
  }
}

void TextPane::draw_marks(const Desk& desk) {
  const Session& session = desk.session;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float height = ImGui::GetFontSize();
  const auto shade = [&](Range range, ImU32 color) {
    list.AddRectFilled({ImGui::GetWindowPos().x, place_of(range.begin).y},
                       {ImGui::GetWindowPos().x + ImGui::GetWindowWidth(), place_of(range.end).y + height}, color);
  };
  const Step* step = session.selected();
  if (step != nullptr && step->kind != Step::Kind::Heading && session.steps_are_current())
    shade(step->range, faded(kAccent, 26));
  for (const Problem& problem : session.problems()) {
    if (!problem.range || problem.range->begin > text_.size()) continue;
    const Range range = {problem.range->begin, std::min(problem.range->end, line_end(text_, problem.range->begin))};
    shade(range, faded(ink_of(problem), 36));
    list.AddLine(place_of(range.begin) + ImVec2(0, height - 1),
                 place_of(range.end) + ImVec2(range.begin == range.end ? height / 2 : 0, height - 1), ink_of(problem),
                 0.12F * em());
  }
  if (active_ && std::fmod(ImGui::GetTime() - cursor_moved_at_, 1.2) < 0.8)
    list.AddLine(place_of(cursor_), place_of(cursor_) + ImVec2(0, height), kInk, 0.1F * em());
}

void TextPane::follow(const Session& session) {
  const Step* step = session.selected();
  if (step != nullptr && std::exchange(followed_, step->key) != step->key && !active_) reveal_ = step->range.begin;
  if (active_ && std::exchange(cursor_shown_, cursor_) != cursor_)
    reveal_ = cursor_, cursor_moved_at_ = ImGui::GetTime();
  if (!reveal_) return;
  const ImVec2 at = place_of(*std::exchange(reveal_, std::nullopt)) - ImGui::GetWindowPos();
  const ImVec2 room = ImGui::GetWindowSize() - ImVec2(2.5F, 2.5F) * em();
  if (at.y < 0 || at.y > room.y)
    ImGui::SetScrollY(ImGui::GetScrollY() + at.y - (active_ ? std::clamp(at.y, 0.0F, room.y) : room.y / 3));
  if (at.x < em() || at.x > room.x) ImGui::SetScrollX(ImGui::GetScrollX() + at.x - room.x / 2);
}

void TextPane::draw_problems(Desk& desk) {
  ImGui::BeginChild("problems", {}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  for (const Problem& problem : desk.session.problems()) {
    write_wrapped(problem.line == 0 ? problem.message : fmt::format("Line {}: {}", problem.line, problem.message),
                  ink_of(problem), desk.fonts.small);
    signpost(fmt::format("problem {}", problem.line));
    if (ImGui::IsItemClicked() && problem.range) reveal_ = problem.range->begin;
  }
  ImGui::EndChild();
}

void TextPane::draw(Desk& desk) {
  Session& session = desk.session;
  take_text(session.document());
  const size_t problems = std::min<size_t>(session.problems().size(), 3);
  ImGui::PushFont(desk.fonts.mono);
  ImGui::BeginChild("text", {0, problems == 0 ? 0 : -(1.8F + 1.2F * static_cast<float>(problems)) * em()}, false,
                    ImGuiWindowFlags_HorizontalScrollbar);
  signpost("text", ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize());
  ImGui::SetCursorPos({width_of(std::to_string(source_->line_of(text_.size()))) + 1.6F * em(), 0.4F * em()});
  origin_ = ImGui::GetCursorScreenPos();
  draw_marks(desk);
  draw_text(desk);
  follow(session);

  // It is as large as the text and a little more, so that it never scrolls by itself.
  const ImVec2 size = ImMax(
      ImGui::GetContentRegionAvail() - ImVec2(1, 1),
      {(widest_ + 4) * width_of("m"), static_cast<float>(source_->line_of(text_.size()) + 2) * ImGui::GetFontSize()});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, 0));
  ImGui::PushStyleColor(ImGuiCol_Text, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
  const auto callback = [](ImGuiInputTextCallbackData* data) {
    return static_cast<TextPane*>(data->UserData)->on_input(*data), 0;
  };
  ImGui::SetNextWindowScroll({0, 0});
  const bool changed =
      ImGui::InputTextMultiline("##text", &text_, size,
                                ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoUndoRedo |
                                    ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_NoHorizontalScroll,
                                callback, this);
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar();
  const bool was_active = std::exchange(active_, ImGui::IsItemActive());
  if (!active_) outdated_ = false;
  if (active_ && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && session.steps_are_current() &&
      session.steps().innermost_at(cursor_) != nullptr)
    session.select(session.steps().innermost_at(cursor_));
  if (changed && was_active && !active_) {  // Escape puts back what the box began with
    text_ = source_->text();
  } else if (changed) {
    if (ImGui::GetTime() - std::exchange(typed_at_, ImGui::GetTime()) > 1) ++typing_;
    session.document().apply({difference(source_->text(), text_)}, typing_);
  }
  ImGui::EndChild();
  ImGui::PopFont();
  if (problems > 0) draw_problems(desk);
}

}  // namespace leaven::editor
