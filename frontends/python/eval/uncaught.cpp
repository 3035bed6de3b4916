#include "uncaught.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../imports/lazy_imports.h"
#include "attributes.h"
#include "calls.h"
#include "formatting.h"
#include "operators.h"

namespace shapeproof::python {
namespace {

/// True too if the status is unknown, which is then a gap.
bool ends_in_success(Context& in, const Object* exception) {
  bool fails = !in.exceptions.is_a(exception, "SystemExit");
  in.gaps.follow([&] {
    fails =
        fails || is_true(in, call(in, builtin(in, "_is_failing_status"_n), {get_attribute(in, exception, "code"_n)}));
  });
  return !fails;
}

}  // namespace

void report_uncaught(Context& in, const Object* exception) {
  const Exceptions::Origin& origin = in.exceptions.origin_of(exception);
  if (origin.failure) in.builder.fail_with(*origin.failure);
  if (ends_in_success(in, exception)) throw Halt{};
  Value words;
  in.gaps.follow([&] { words = to_text(in, exception, false); });
  if (const Value* ours = words.as<Unknown>() ? words.object()->attributes.find("_wording"_n) : nullptr) words = *ours;
  const bool is_assertion = exception->type == builtin(in, "AssertionError"_n).object();
  Text text{is_assertion ? "" : exception->type->name};
  if (const auto* str = words.as<Str>(); str && !(str->text.bytes.empty() && str->text.holes.empty()))
    (text += {is_assertion ? "" : ": "}) += str->text;
  if (const Value* notes = exception->attributes.find("__notes__"_n); notes && notes->as<Sequence>()) {
    for (const Value& note : notes->as<Sequence>()->items) {
      if (note.as<Str>()) (text += {"; "}) += note.as<Str>()->text;
    }
  }
  if (text.bytes.empty() && text.holes.empty()) text.bytes = "an assertion fails";
  in.builder.define(std::make_shared<ir::Call>("raise", origin.site, ir::Dialect::Torch), {}, 0,
                    [] { return std::vector<ir::Value>{}; });
  const bool is_lack = in.exceptions.is_a(exception, "KeyError") || in.exceptions.is_a(exception, "AttributeError") ||
                       in.exceptions.is_a(exception, "NameError");
  if (origin.guess || (is_lack && origin.site.is_installed && in.lazy_imports.has_unread())) {
    const std::string doubt =
        "this raises " + exception->type->name + ", unless a module that was not read prevents it";
    in.builder.unsure_if(true, ir::Problem::Unsupported, {"{}", {origin.guess ? origin.guess->reason : doubt}});
    throw Halt{};
  }
  if (origin.site.is_installed && in.exceptions.is_a(exception, "ImportError")) {
    ir::Message message = text.message();
    message.format = "a library needs a package, which may be installed where the job runs: " + message.format;
    in.builder.unsure_if(true, ir::Problem::Unsupported, std::move(message));
    throw Halt{};
  }
  in.builder.fail_with({.problem = is_assertion ? ir::Problem::FailedRequirement : ir::Problem::Exception,
                        .operation = static_cast<ir::OperationId>(in.builder.program().operations.size() - 1),
                        .message = text.message(),
                        .causes = origin.causes});
}

}  // namespace shapeproof::python
