(call_expression
  function: [
    (identifier) @call
    (scoped_identifier name: (_) @call)
    (field_expression field: (field_identifier) @call)
    (generic_function
      function: [
        (identifier) @call
        (scoped_identifier name: (_) @call)
        (field_expression field: (_) @call)
      ])
  ])
(macro_invocation macro: [(identifier) @call (scoped_identifier name: (_) @call)])
(struct_expression
  name: [
    (type_identifier) @call
    (scoped_type_identifier name: (_) @call)
    (generic_type_with_turbofish type: (type_identifier) @call)
  ])
; The arguments of macros and attributes are only tokens. There, a name before `(` is taken for a call.
(token_tree (identifier) @call . (token_tree . "("))
