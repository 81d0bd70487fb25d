#include "tools/editor/model/controls.hpp"

#include "compiler/syntax/comments.hpp"
#include "tools/editor/model/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace leaven::editor {
namespace {

using Controls = std::vector<Control>;
using Arguments = std::vector<const Syntax*>;

Parameter counting(std::string description, float low, float high = kUnlimited) {
  Parameter parameter = {"", std::move(description)};
  parameter.type = ParamType::Whole;
  parameter.low = low;
  parameter.high = high;
  return parameter;
}

bool is_block_argument(const Syntax& argument) {
  return argument[0].form == Form::Lambda || argument[0].form == Form::Outline;
}

// As in `_ * grit`.
std::string operand_label(const Syntax& infix, size_t index) {
  constexpr size_t kLongestOperand = 12;
  const auto text_of = [&](size_t i) {
    return excerpt((i == 0 ? infix[0] : infix[i][0]).span.text(), kLongestOperand);
  };
  return index == 0 ? fmt::format("_ {} {}", infix[1].text(), text_of(1))
                    : fmt::format("{} {} _", text_of(index - 1), infix[index].text());
}

// One call, with its arguments matched to parameters as the compiler does it.
struct CallSite {
  CallSite(const Signature& callee, const compiler::Span& called, std::span<const Syntax> arguments, bool piped)
      : signature(callee), name(called), slots(callee.parameters.size()), first(piped ? 1 : 0) {
    const std::vector<Parameter>& parameters = signature.parameters;
    const bool ends_in_block = !arguments.empty() && is_block_argument(arguments.back());
    if (ends_in_block && !parameters.empty() && parameters[0].type == ParamType::Stamp) first = 1;
    size_t position = first;
    for (const Syntax& argument : arguments) {
      const Parameter* named = argument.text().empty() ? nullptr : signature.find(argument.text());
      if (is_block_argument(argument) || (named == nullptr && (!argument.text().empty() || position >= slots.size()))) {
        others.push_back(&argument);
      } else {
        slots[named != nullptr ? static_cast<size_t>(named - parameters.data()) : position].push_back(&argument);
        if (named == nullptr && !parameters[position].gathers()) ++position;
      }
      if (is_block_argument(argument)) continue;
      last = &argument;
      if (argument.text().empty()) last_unnamed = &argument;
    }
  }

  [[nodiscard]] Slot room_for(const std::string& parameter) const {
    const std::string lead = parameter + ": ";
    if (last != nullptr) return {point_at(last->span.end), ", " + lead};
    const uint32_t next = skip_space(name.source->text(), name.end);
    return name.source->text().substr(next).starts_with('(') ? Slot{point_at(next + 1), lead}
                                                             : Slot{point_at(name.end), "(" + lead, ")"};
  }

  const Signature& signature;
  compiler::Span name;
  std::vector<Arguments> slots;
  Arguments others;
  size_t first;
  const Syntax* last = nullptr;
  const Syntax* last_unnamed = nullptr;
};

class ControlReader {
 public:
  ControlReader(const Catalog& catalog, std::string_view text) : catalog_(catalog), text_(text) {}

  // `within` bounds the search for its brackets.
  Control value(const Syntax& syntax, Range within, std::string label, const Parameter& parameter, bool tight) {
    Control control = {Control::Kind::Formula, std::move(label), parameter};
    control.slot = {with_brackets(text_, range_of(syntax.span), within), "", "", tight};
    control.text = (syntax.form == Form::Infix ? control.slot.range : range_of(syntax.span)).in(text_);
    if (read_literal(syntax, control) || read_curve(syntax, control)) return control;
    const bool random = read_random_form(
        syntax, control, [this](const Syntax& part, Range outer, std::string name, const Parameter& of, bool operand) {
          return value(part, outer, std::move(name), of, operand);
        });
    if (!random) offer_offsets(syntax, control);
    if (control.children.empty()) add_parts(syntax, control.parameter, control.children);
    return control;
  }

  void add_segment(const Syntax& chain, const Segment& segment, const Parameter& outer, Controls& controls) {
    size_t next = segment.first + 1;
    if (next < segment.end && chain[next].form == Form::Arguments) {
      const bool of_import = segment.first > 0 && catalog_.is_import(chain[segment.first - 1].text());
      controls.push_back(call_of(of_import ? "" : chain[segment.first].text(), chain[segment.first].name, chain[next],
                                 segment.first > 0, outer));
      ++next;
    } else if (chain[0].form == Form::Name && segment.end < chain.children.size()) {
      controls.push_back(
          {Control::Kind::Formula, "source", {}, std::string(segment.range.in(text_)), {segment.range, "", "", true}});
    } else {
      add_part(chain[0], segment.range, excerpt(chain[0].span.text(), 16), {}, true, controls);
    }
    for (; next < segment.end; ++next) {
      if (chain[next].form == Form::Subscript)
        add_part(chain[next][0], range_of(chain[next].span), "index", counting("", 0), false, controls);
    }
  }

  void add_statement(const Syntax& statement, const compiler::Tree& tree, bool in_summary, Controls& controls) {
    const Syntax& given = value_of(statement);
    const Range whole = range_of(statement.span);
    if (statement.form == Form::Size) return controls.push_back(size(statement));
    if (statement.form == Form::Directions) {
      Parameter count = counting("Views round the asset", 1, kMaxDirections);
      count.written_out = true;
      return controls.push_back(value(statement[0], whole, "directions", count, false));
    }
    if (statement.form == Form::Animation || body_of(statement) != nullptr) {
      controls.push_back(call_of(statement.form == Form::Actor ? statement.alias_text() : "animation", statement.name,
                                 statement, false, {}));
      return;
    }
    if (statement.form == Form::Actor) return add_parts(statement.children.back()[0], {}, controls);
    if (&given == &statement) return add_parts(statement, {}, controls);
    Parameter parameter = limits_of(statement);
    if (statement.form == Form::Param) parameter.description = comment_beside(tree, statement.span.line());
    Control control = value(given, whole, std::string(statement.text()), parameter, false);
    if (control.kind == Control::Kind::Formula && in_summary) control.children.clear();
    if (control.kind != Control::Kind::Formula || control.children.empty())
      return controls.push_back(std::move(control));
    std::move(control.children.begin(), control.children.end(), std::back_inserter(controls));
  }

 private:
  static Parameter limits_of(const Syntax& statement) {
    Parameter parameter;
    if (statement.form != Form::Param) return parameter;
    parameter.type = ParamType::Number;
    if (statement.children.size() < 2) return parameter;
    const bool whole = statement[1].form == Form::Chain && statement[1][1].form == Form::Arguments &&
                       statement[1][1].children.size() == 1;
    const Syntax& range = whole ? statement[1][1][0][0] : statement[1];
    if (whole) parameter.type = ParamType::Whole;
    for (size_t end = 0; end < 2 && range.form == Form::Range; ++end) {
      const Syntax& literal = range[end].form == Form::Prefix ? range[end][0] : range[end];
      (end == 0 ? parameter.low : parameter.high) =
          range[end].text() == "-" ? -literal.literal.number : literal.literal.number;
    }
    return parameter;
  }

  [[nodiscard]] Control size(const Syntax& statement) const {
    Control control = {Control::Kind::Choice, "size", {"size", "In pixels. A game may render at any other"}};
    control.slot = {range_of(statement[0].span)};
    control.text = control.slot.range.in(text_);
    const double aspect = statement[1].literal.number / statement[0].literal.number;
    for (int width = 16; width <= 4096; width *= 2) {
      control.parameter.choices.push_back(aspect == 1 ? std::to_string(width)
                                                      : fmt::format("{}x{:.0f}", width, std::max(1.0, width * aspect)));
    }
    return control;
  }

  [[nodiscard]] bool read_curve(const Syntax& syntax, Control& control) const {
    const auto is_point = [](const Syntax& item) { return point_of(item).has_value(); };
    if (syntax.form != Form::List || syntax.children.size() < 2 ||
        !std::all_of(syntax.children.begin(), syntax.children.end(), is_point))
      return false;
    control.kind = Control::Kind::Curve;
    for (const Syntax& item : syntax.children) {
      control.points.push_back(*point_of(item));
      control.items.push_back(with_brackets(text_, range_of(item.span), range_of(syntax.span)));
    }
    return true;
  }

  // A formula that is only part of another gets no row of its own.
  void add_part(const Syntax& syntax, Range within, std::string label, const Parameter& parameter, bool tight,
                Controls& controls) {
    Control control = value(syntax, within, std::move(label), parameter, tight);
    if (control.kind != Control::Kind::Formula) return controls.push_back(std::move(control));
    std::move(control.children.begin(), control.children.end(), std::back_inserter(controls));
  }

  void add_named(const Syntax& syntax, const Syntax& named, Controls& controls) {
    Control control =
        value(syntax, range_of(named.span), std::string(named.text().empty() ? "point" : named.text()), {}, false);
    if (control.kind != Control::Kind::Formula || !control.children.empty()) controls.push_back(std::move(control));
  }

  void add_items(const Syntax& list, const Parameter& outer, Controls& controls) {
    const bool place = list.children.size() == 2 || list.children.size() == 3;
    Parameter item;
    if (outer.type != ParamType::Any) item.low = outer.low, item.high = outer.high;
    for (size_t i = 0; i < list.children.size(); ++i) {
      const std::string label =
          place && list[i].form != Form::Color ? std::string(1, "xyz"[i]) : fmt::format("item {}", i);
      if (list[i].form == Form::List) {
        controls.push_back(value(list[i], range_of(list.span), fmt::format("item {}", i), item, false));
      } else {
        add_part(list[i], range_of(list.span), label, item, false, controls);
      }
    }
  }

  void add_option(const Syntax& option, Controls& controls) {
    const bool weighted = !option.alias_text().empty();
    Parameter weight = {"weight", "How likely this option is"};
    weight.low = 0;
    Control group = {Control::Kind::Option, std::string(option.text())};
    if (weighted) group.children.push_back(value(option[0], range_of(option.span), "weight", weight, true));
    if (option.children.size() > (weighted ? 1 : 0))
      add_part(option.children.back(), range_of(option.span), "value", {}, false, group.children);
    if (!group.children.empty()) controls.push_back(std::move(group));
  }

  void add_parts(const Syntax& syntax, const Parameter& outer, Controls& controls) {
    const Range whole = range_of(syntax.span);
    switch (syntax.form) {
      case Form::Chain:
        for (const Segment& segment : segments_of(syntax)) add_segment(syntax, segment, outer, controls);
        return;
      case Form::Infix:
        for (size_t i = 0; i < syntax.children.size(); ++i)
          add_part(i == 0 ? syntax[0] : syntax[i][0], whole, operand_label(syntax, i), {}, true, controls);
        return;
      case Form::List: return add_items(syntax, outer, controls);
      case Form::Option: return add_option(syntax, controls);
      case Form::Argument:
      case Form::Point: return add_named(syntax.children.back(), syntax, controls);
      case Form::Binding: return add_named(value_of(syntax), syntax, controls);
      case Form::Seed:
        return add_part(syntax[0], whole, "seed", counting("Pins the draws", -kUnlimited), false, controls);
      case Form::Parameter:
      case Form::Actor: return;
      default:
        for (const Syntax& child : syntax.children) {
          const bool laps = syntax.form == Form::Repeat && &child == syntax.children.data();
          add_part(child, whole, laps ? "repeat" : "value", laps ? counting("How many laps", 0) : Parameter(),
                   syntax.form == Form::Prefix, controls);
        }
    }
  }

  static Control left_out(const CallSite& site, const Parameter& parameter) {
    const std::string& text = parameter.fallback.empty() ? parameter.example : parameter.fallback;
    const compiler::Source source("", "x = " + text);
    compiler::Diagnostics ignored;
    const compiler::Tree tree = parse(source, ignored);
    Control control = {Control::Kind::Formula, parameter.name, parameter, text, site.room_for(parameter.name), false};
    const bool any_image =
        parameter.fallback.empty() && parameter.type == ParamType::Image;  // a map is as likely as a colour
    if (!ignored.failed() && !any_image) read_literal(tree.declarations[0][0], control);
    return control;
  }

  Control argument(const CallSite& site, const Syntax& given, const Parameter& parameter, std::string label) {
    Control control = value(given[0], range_of(given.span), std::move(label), parameter, false);
    if (!parameter.required && (!given.text().empty() || &given == site.last_unnamed)) {
      control.reset = without_item(text_, range_of(given.span));
    } else if (!parameter.fallback.empty()) {
      control.reset = {control.slot.filled(parameter.fallback)};
    }
    return control;
  }

  // Images that are followed by their places.
  std::optional<Control> ramp(const CallSite& site, size_t index) {
    const std::vector<Parameter>& parameters = site.signature.parameters;
    const Arguments& given = site.slots[index];
    if (parameters[index].type != ParamType::Images || index + 1 == parameters.size() ||
        parameters[index + 1].type != ParamType::Numbers || given.empty())
      return std::nullopt;
    Control control = {Control::Kind::Ramp, parameters[index].name, parameters[index]};
    const Syntax* list = given.size() == 1 ? &(*given[0])[0] : nullptr;
    for (size_t i = 0; i < (list == nullptr ? given.size() : (list->form == Form::List ? list->children.size() : 0));
         ++i) {
      control.children.push_back(value(list == nullptr ? (*given[i])[0] : (*list)[i],
                                       range_of((list == nullptr ? given[i] : list)->span),
                                       fmt::format("stop {}", i + 1), {}, false));
    }
    return control.children.size() > 1 && read_places(site, index + 1, control) ? std::optional(control) : std::nullopt;
  }

  bool read_places(const CallSite& site, size_t index, Control& ramp) const {
    const size_t count = ramp.children.size();
    if (site.slots[index].empty()) {
      ramp.places = site.room_for(site.signature.parameters[index].name);
      for (size_t i = 0; i < count; ++i) ramp.points.push_back({static_cast<float>(i) / static_cast<float>(count - 1)});
      return true;
    }
    const Syntax& list = (*site.slots[index][0])[0];
    for (const Syntax& item : list.children) {
      const std::optional<Amount> place = amount_of(item);
      if (!place || !place->unit.empty()) return false;
      ramp.points.push_back({static_cast<float>(place->number)});
      ramp.items.push_back(with_brackets(text_, range_of(item.span), range_of(list.span)));
    }
    return list.form == Form::List && ramp.points.size() == count;
  }

  // The lines of a group are steps of their own. Each line of `modified` is a call whose subject goes unwritten.
  void add_block(const CallSite& site, const Syntax& block, Controls& controls) {
    if (site.name.text() != site.signature.name && site.signature.acts) return;
    if (site.signature.name != "modified") return add_parts(block, {}, controls);
    for (const Syntax& kind : block.children) {
      if (kind.form == Form::Chain && kind.children.size() == 2 && kind[1].form == Form::Arguments)
        controls.push_back(call_of(kind[0].text(), kind[0].name, kind[1], true, {}));
    }
  }

  // What the callee does not declare: a block, a seed, a mask or a modifier's rule.
  void add_other(const CallSite& site, const Syntax& given, Controls& controls) {
    if (is_block_argument(given)) return add_block(site, given[0].children.back(), controls);
    const Parameter* rule = catalog_.find("modifier")->find(given.text());
    Parameter parameter = rule != nullptr ? *rule : Parameter();
    if (given.text() == "seed") parameter = counting("Pins its draws, or with a + draws them again", -kUnlimited);
    controls.push_back(argument(site, given, parameter, given.text().empty() ? "value" : std::string(given.text())));
  }

  void add_parameters(const CallSite& site, const Parameter& outer, Controls& controls) {
    for (size_t i = site.first; i < site.slots.size(); ++i) {
      Parameter parameter = site.signature.parameters[i];
      if (parameter.type == ParamType::Items) parameter.choices = outer.choices;
      if (std::optional<Control> stops = ramp(site, i)) {
        controls.push_back(std::move(*stops));
        ++i;
        continue;
      }
      if (site.slots[i].empty() && !parameter.required && !parameter.is_block())
        controls.push_back(left_out(site, parameter));
      for (size_t n = 0; n < site.slots[i].size(); ++n) {
        controls.push_back(
            argument(site, *site.slots[i][n], parameter,
                     site.slots[i].size() == 1 ? parameter.name : fmt::format("{} {}", parameter.name, n + 1)));
        parameter.description.clear();
      }
    }
  }

  Control call_of(std::string_view callee, const compiler::Span& name, const Syntax& arguments, bool piped,
                  const Parameter& outer) {
    static const Signature unknown;
    const Signature* signature = catalog_.find(callee);
    const CallSite site(signature == nullptr ? unknown : *signature, name, arguments.children, piped);
    const bool polygon = !piped && (callee == "part" || callee == "box");
    Control control = {polygon ? Control::Kind::Polygon : Control::Kind::Call,
                       std::string(callee.empty() ? name.text() : callee),
                       {"", site.signature.description}};
    control.arguments = &arguments;
    control.callee_at = name.begin;
    add_parameters(site, outer, control.children);
    for (const Syntax* other : site.others) {
      if ((*other)[0].form != Form::Outline) add_other(site, *other, control.children);
    }
    return control;
  }

  const Catalog& catalog_;
  std::string_view text_;
};

}  // namespace

std::vector<Control> controls_of(const Steps& steps, const Catalog& catalog, const Step& step) {
  Controls controls;
  ControlReader reader(catalog, step.syntax->span.source->text());
  if (step.in_chain()) {
    reader.add_segment(*step.syntax, step.segment, {}, controls);
  } else if (step.kind == Step::Kind::Statement) {
    reader.add_statement(*step.syntax, steps.tree(), false, controls);
  } else if (step.is_asset()) {
    for (const auto& each : steps.all()) {
      const bool own = each->parent == &step || each->parent == nullptr;
      const Form form = each->syntax->form;
      if (own && !each->off && (form == Form::Param || form == Form::Size))
        reader.add_statement(*each->syntax, steps.tree(), true, controls);
    }
  }
  return controls;
}

}  // namespace leaven::editor
