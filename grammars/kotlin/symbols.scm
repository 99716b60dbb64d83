(class_declaration "class" name: (_) @name) @class
(class_declaration "interface" name: (_) @name) @interface
(object_declaration name: (_) @name) @object
(companion_object name: (_) @name) @object
(function_declaration name: (_) @name) @function
(secondary_constructor "constructor" @name) @constructor
(type_alias type: (_) @name) @type
(source_file (property_declaration (variable_declaration (identifier) @name)) @variable)
(class_body (property_declaration (variable_declaration (identifier) @name)) @property)

(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
; The grammar reads `!f()` as `(!f)()`.
(call_expression
  .
  (unary_expression argument: [(identifier) @call (navigation_expression (identifier) @call .)]))
(infix_expression . (_) . (identifier) @call . (_) .)
(delegation_specifier
  (constructor_invocation
    [(user_type (identifier) @call .) (user_type (identifier) @call . (type_arguments) .)]))

(import . [(identifier) (qualified_identifier)] @import)

[(line_comment) (block_comment)] @comment
