// The lines of a crowd. Its names hold throughout it, so that two groups can watch each other.
#include "compiler/lower/lowerer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace leaven::compiler {
namespace {

constexpr float kGroundSide = 768;

CastRole role_of(const Syntax& actor) {
  const std::string_view word = actor.alias_text();
  if (word == "group") return CastRole::Group;
  return word == "member" ? CastRole::Member : (word == "target" ? CastRole::Target : CastRole::Trigger);
}

bool declares(const Syntax& line, CastRole role) { return line.form == Form::Actor && role_of(line) == role; }

const Syntax& block_of_actor(const Syntax& actor) { return actor.children.back()[0].children.back(); }

const Node* argument_of(const Node& call, std::string_view name) {
  for (size_t i = 0; i < call.in.size(); ++i) {
    if (call.op->params[call.params[i]].name == name) return call.in[i];
  }
  return nullptr;
}

bool is_property(std::string_view name) {
  const std::vector<manifest::Param>& properties = find_operator("body")->params;
  return std::any_of(properties.begin(), properties.end(),
                     [&](const manifest::Param& each) { return each.name == name; });
}

// A number that is written out, here or as a constant or a param's default.
std::optional<float> written_number(const Node& node) {
  if (node.is_number()) return node.literal.number;
  const bool named = node.code == Code::Call && node.routine->kind != RoutineKind::Function;
  return named && !node.routine->broken() ? literal_number((*node.routine->syntax)[0]) : std::nullopt;
}

}  // namespace

// A group's named members follow it directly, which tells the VM their order.
void Lowerer::declare_cast() {
  const Syntax& body = (*routine_.syntax)[0];
  for (const Syntax& line : body.children) {
    if (declares(line, CastRole::Target)) declare_actor(line);
    if (!declares(line, CastRole::Group)) continue;
    declare_actor(line);
    for (const Syntax& inner : block_of_actor(line).children) {
      if (declares(inner, CastRole::Member)) declare_actor(inner);
    }
  }
  declare_triggers(body);
}

void Lowerer::declare_triggers(const Syntax& syntax) {
  if (declares(syntax, CastRole::Trigger)) declare_actor(syntax);
  for (const Syntax& child : syntax.children) declare_triggers(child);
}

// Triggers have names of their own, and those that share one fire together.
void Lowerer::declare_actor(const Syntax& syntax) {
  std::vector<ActorInfo>& cast = routine_.cast;
  const bool trigger = role_of(syntax) == CastRole::Trigger;
  const auto same = std::find_if(cast.begin(), cast.end(), [&](const ActorInfo& other) {
    return other.syntax->text() == syntax.text() && (other.role == CastRole::Trigger) == trigger;
  });
  if (same != cast.end()) {
    if (!trigger)
      fail(syntax.name, fmt::format("`{}` is already declared on line {}", syntax.text(), same->syntax->span.line()));
    actors_[&syntax] = same - cast.begin();
  } else if (cast.size() == kMaxCast) {
    throw std::length_error(fmt::format("a crowd may name at most {} groups, members, targets and triggers", kMaxCast));
  } else {
    actors_[&syntax] = cast.size();
    cast.push_back({&syntax, role_of(syntax)});
  }
}

Node* Lowerer::actor_named(const Span& name) {
  for (size_t i = 0; i < routine_.cast.size() && defaults_depth_ == 0; ++i) {
    const ActorInfo& actor = routine_.cast[i];
    if (actor.role == CastRole::Trigger || actor.syntax->text() != name.text()) continue;
    Node* handle = number(static_cast<float>(i), name);
    handle->role = actor.role;
    return handle;
  }
  return nullptr;
}

// Named members wait for the end of their group, which they override.
void Lowerer::actor_statement(const Syntax& syntax) {
  const CastRole role = role_of(syntax);
  if (actors_.contains(&syntax)) {
    if (role != CastRole::Member) return lower_actor(syntax);
    scope_->members.emplace_back(&syntax, scope_->names);
  } else if (role == CastRole::Trigger) {
    fail(syntax.alias, "a `trigger` belongs inside a `group` of a `crowd`, and not in a function");
  } else {
    fail(syntax.alias, fmt::format("a `{}` belongs directly inside a `{}`, and not in a function, `if` or `repeat`",
                                   syntax.alias_text(), role == CastRole::Member ? "group" : "crowd"));
  }
}

void Lowerer::lower_actor(const Syntax& syntax) {
  const Scoped current(statement_, &syntax);
  const size_t place = actors_.at(&syntax);
  const Callee callee = {syntax.alias, find_operator(syntax.alias_text())};
  const Names names = parameter_names(callee);
  for (const Syntax& argument : syntax.children) {
    if (!is_property(argument.text())) continue;
    fail(argument.name, fmt::format("this belongs between the braces, as in `body({}: ...)`", argument.text()));
    return;
  }
  Matched matched = match(callee, number(static_cast<float>(place), syntax.name), syntax.children);
  const auto look = static_cast<size_t>(std::find(names.begin(), names.end(), "look") - names.begin());
  if (look < names.size() && !matched.slots[look].empty()) {
    routine_.cast[place].look = look_named(*matched.slots[look][0].syntax);
    matched.slots[look].clear();
  }
  const auto site = under(syntax.text());
  const auto body = [&] { return call_operator(callee, matched); };
  matched.seed == nullptr ? body() : seeded(*matched.seed, body);
}

const Routine* Lowerer::look_named(const Syntax& given) {
  const Module* qualifier =
      given.form == Form::Chain && given.children.size() == 2 ? qualifier_at(given.children) : nullptr;
  if (qualifier == nullptr && given.form != Form::Name) {
    fail(given.span,
         "`look` is just the name of a `sprite` or `mesh`; to fix its params, `keep` it or wrap it in another");
    return nullptr;
  }
  const Module& from = qualifier != nullptr ? *qualifier : *module_;
  const Span& name = qualifier != nullptr ? given[1].name : given.name;
  const auto drawable = [](const Routine& routine) {
    return routine.kind == RoutineKind::Asset && !routine.is_crowd();
  };
  const Routine* look = modules_.find(from, name, drawable);
  if (look != nullptr || from.incomplete) return look;
  Names looks;
  for (const Routine* routine : modules_.visible_from(from)) {
    if (drawable(*routine)) looks.push_back(routine->name());
  }
  fail(name, fmt::format("there is no `sprite` or `mesh` called `{}`{}", name.text(),
                         suggest_or_list(name.text(), looks, "there are")));
  return nullptr;
}

// A block of statements. Its value means nothing, so it is the cheapest at hand.
Node* Lowerer::lines(const Given& given) {
  if (given.syntax == nullptr || given.syntax->form != Form::Lambda) return block_argument(given);
  const Statements parts = given.syntax->children;
  return block_of(given.syntax->span, [&] {
    for (const Syntax& parameter : parts.first(parts.size() - 1)) declare(parameter.name, {input(parameter.name)});
    const auto finish = [&](Statements /*none*/) {
      for (const auto& [line, names] : scope_->members) {
        Scope at_its_line = {scope_->parent, names};
        const Scoped earlier(scope_, &at_its_line);
        lower_actor(*line);
      }
      warn_of_lost_properties();
      const bool acted =
          !region_->nodes.empty() && region_->nodes.back()->op != nullptr && region_->nodes.back()->op->acts();
      return acted ? region_->nodes.back() : number(0, given.syntax->span);
    };
    Scope scope = {scope_};
    const Scoped entered(scope_, &scope);
    return run_statements(parts.back().children, finish, 0);
  });
}

void Lowerer::warn_of_lost_properties() {
  for (const auto& [name, bound] : scope_->names) {
    const Node* value = bound.node;
    if (!is_property(name) || value->home != region_ || value->origin != Origin::Instruction) continue;
    const auto is_result = [value](const Region* body) { return body->results[0] == value; };
    const auto reads = [&](const Node& node) {
      return std::find(node.in.begin(), node.in.end(), value) != node.in.end() ||
             std::any_of(node.bodies.begin(), node.bodies.end(), is_result);
    };
    if (std::none_of(routine_.nodes.begin() + value->id, routine_.nodes.end(), reads)) {
      diagnostics_.warning(value->statement->span,
                           fmt::format("this only names a value; to set the property, write `body({}: ...)`", name));
    }
  }
}

// Whether a line holds the call of an operator that adds to a crowd, and so needs to give no value.
bool Lowerer::surely_acts(const Syntax& syntax) const {
  const OperatorInfo* op = syntax.form == Form::Chain ? find_operator(syntax[0].text()) : nullptr;
  if (op != nullptr && op->acts() && syntax[1].form == Form::Arguments) return true;
  return std::any_of(syntax.children.begin(), syntax.children.end(),
                     [this](const Syntax& child) { return surely_acts(child); });
}

void Lowerer::check_crowd_call(const Node& call) {
  const auto given = [&](std::string_view name) { return argument_of(call, name); };
  const auto ordered = [&](std::string_view low, std::string_view high) {
    const Node* a = given(low);
    const Node* b = given(high);
    if (a != nullptr && b != nullptr && a->is_number() && b->is_number() && a->literal.number > b->literal.number)
      fail(a->span, fmt::format("`{}` cannot be more than `{}`", low, high));
  };
  const auto either = [&](std::string_view a, std::string_view b) {
    if (given(a) != nullptr && given(b) != nullptr)
      fail(given(b)->span, fmt::format("a group takes `{}` or `{}`, and not both", a, b));
  };
  ordered("min_speed", "max_speed");
  ordered("speed", "max_speed");
  either("count", "density");
  either("at", "density");
  either("at", "within");
  if (call.op->name == "arena" && !routine_.is_crowd()) fail(call.span, "`arena` belongs directly inside a `crowd`");
}

// The arena, whose colour is the crowd's picture unless it has an output. It also gives that picture its shape.
Node* Lowerer::ground() {
  const std::vector<Syntax>& body = (*routine_.syntax)[0].children;
  Node* arena = nullptr;
  bool begun = false;
  for (Node& node : routine_.nodes) {
    if (node.op != nullptr && node.op->name == "arena") {
      if (begun || node.home != region_)
        return fail(node.span,
                    "a crowd has one `arena`, directly inside it and before its obstacles, targets and groups");
      arena = &node;
    }
    begun = begun || (node.op != nullptr && node.op->acts());
  }
  if (arena == nullptr) {
    const auto tried = [](const Syntax& line) { return line.span.text().starts_with("arena"); };
    if (std::any_of(body.begin(), body.end(), tried)) return broken();
    return fail(routine_.syntax->name, fmt::format("`{}` needs a first line such as `arena(40, 30)`", routine_.name()));
  }
  if (std::none_of(body.begin(), body.end(), [](const Syntax& line) { return line.form == Form::Size; })) {
    const float width = written_number(*arena->in[0]).value_or(0);
    const float height = written_number(*arena->in[1]).value_or(0);
    const auto side = [&](float length) {
      const float share = width > 0 && height > 0 ? length / std::max(width, height) : 1;
      return static_cast<uint32_t>(std::max(1.0F, std::round(kGroundSide * share)));
    };
    routine_.width = side(width);
    routine_.height = side(height);
  }
  return arena;
}

}  // namespace leaven::compiler
