(function_call
  name: [
    (identifier) @call
    (dot_index_expression field: (_) @call)
    (method_index_expression method: (_) @call)
  ])
