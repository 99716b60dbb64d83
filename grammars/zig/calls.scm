(call_expression function: [(identifier) @call (field_expression member: (_) @call)])
; The grammar reads `!f()` as `(!f)()`, and `*List(u8)` as `(*List)(u8)`.
(call_expression
  function: [
    (error_union_type ok: (identifier) @call)
    (nullable_type (identifier) @call)
    (pointer_type (identifier) @call .)
    (slice_type (identifier) @call .)
    (array_type (identifier) @call .)
    (nullable_type (pointer_type (identifier) @call .))
  ])
(builtin_function (builtin_identifier) @call)
(struct_initializer . [(identifier) @call (field_expression member: (_) @call)])
