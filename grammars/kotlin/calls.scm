(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
; The grammar reads `!f()` as `(!f)()`.
(call_expression
  .
  (unary_expression argument: [(identifier) @call (navigation_expression (identifier) @call .)]))
(infix_expression . (_) . (identifier) @call . (_) .)
(delegation_specifier
  (constructor_invocation
    [(user_type (identifier) @call .) (user_type (identifier) @call . (type_arguments) .)]))
