(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])
; The grammar reads `f[T](x)` as a conversion, and `f[T]()` as a call of an element.
(call_expression
  function: (index_expression operand: [(identifier) @call (selector_expression field: (_) @call)]))
(type_conversion_expression
  type: (generic_type type: [(type_identifier) @call (qualified_type name: (_) @call)]))
(composite_literal
  type: [
    (type_identifier) @call
    (qualified_type name: (_) @call)
    (generic_type type: [(type_identifier) @call (qualified_type name: (_) @call)])
  ])
