(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])
(decorator [(identifier) @call (member_expression property: (_) @call)])
(call_expression
  function: (non_null_expression [(identifier) @call (member_expression property: (_) @call)]))
; The grammar reads `await f<T>()` as `(await f)<T>()`.
(call_expression
  function: (await_expression [(identifier) @call (member_expression property: (_) @call)]))
