; Each @call is the called function's own name: the last part of `a.b.c()`.
(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(call_expression
  function: (parenthesized_expression
    (pointer_expression argument: [(identifier) @call (field_expression field: (_) @call)])))
