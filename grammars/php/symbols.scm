(namespace_definition name: (_) @name body: (_)) @namespace
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(const_declaration (const_element . (name) @name)) @variable
(assignment_expression
  left: (variable_name (name) @name)
  right: [(anonymous_function) (arrow_function)]) @function

(function_call_expression
  function: [(name) @call (qualified_name (name) @call) (relative_name (name) @call)])
(member_call_expression name: (name) @call)
(nullsafe_member_call_expression name: (name) @call)
(scoped_call_expression name: (name) @call)
(object_creation_expression [(name) @call (qualified_name (name) @call) (relative_name (name) @call)])

(namespace_use_declaration
  [(namespace_name) @import (namespace_use_clause . [(name) (qualified_name)] @import)])
; Of `__DIR__ . '/a.php'`, the last part.
(_
  ["require" "require_once" "include" "include_once"]
  [
    (string) @import
    (encapsed_string) @import
    (binary_expression right: [(string) (encapsed_string)] @import)
    (parenthesized_expression
      [
        (string) @import
        (encapsed_string) @import
        (binary_expression right: [(string) (encapsed_string)] @import)
      ])
  ])

(comment) @comment
