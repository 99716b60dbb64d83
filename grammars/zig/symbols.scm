(function_declaration name: (_) @name) @function
(test_declaration [(identifier) @name (string . (string_content) @name)]) @test
(variable_declaration . (identifier) @name (struct_declaration)) @struct
(variable_declaration . (identifier) @name (union_declaration)) @union
(variable_declaration . (identifier) @name (enum_declaration)) @enum
(variable_declaration . (identifier) @name [(opaque_declaration) (error_set_declaration)]) @type
(source_file (variable_declaration . (identifier) @name) @variable)
(struct_declaration (variable_declaration . (identifier) @name) @variable)
(union_declaration (variable_declaration . (identifier) @name) @variable)
(enum_declaration (variable_declaration . (identifier) @name) @variable)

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

(builtin_function
  (builtin_identifier) @_function
  (arguments . (string) @import)
  (#any-of? @_function "@import" "@cInclude"))

(comment) @comment
