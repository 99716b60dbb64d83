(method_invocation name: (_) @call)
(method_reference "::" (identifier) @call)
(method_reference (identifier) @call "new")
(object_creation_expression
  type: [
    (type_identifier) @call
    (scoped_type_identifier (type_identifier) @call .)
    (generic_type [(type_identifier) @call (scoped_type_identifier (type_identifier) @call .)])
  ])
