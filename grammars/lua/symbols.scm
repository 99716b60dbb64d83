(function_declaration
  name: [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)]) @function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name)) @method
(assignment_statement
  (variable_list
    .
    name: [
      (identifier) @name
      (dot_index_expression table: (_) @owner field: (_) @name)
      (bracket_index_expression table: (_) @owner field: (string content: (_) @name))
    ])
  (expression_list . value: (function_definition))) @function
(field
  name: [(identifier) @name (dot_index_expression field: (_) @name) (string content: (_) @name)]
  value: (function_definition)) @function
(chunk
  (variable_declaration (assignment_statement (variable_list name: (identifier) @name)) @variable))

(function_call
  name: [
    (identifier) @call
    (dot_index_expression field: (_) @call)
    (method_index_expression method: (_) @call)
  ])

(function_call
  name: (identifier) @_function
  arguments: (arguments . (string content: (_) @import))
  (#any-of? @_function "require" "dofile"))

(comment) @comment
