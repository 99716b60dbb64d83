(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])
        (parenthesized_type)
      ]))
  name: (_) @name) @method
(method_elem name: (_) @name) @method
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(source_file (const_declaration (const_spec (identifier) @name) @variable))
(source_file (var_declaration (var_spec (identifier) @name) @variable))
(source_file (var_declaration (var_spec_list (var_spec (identifier) @name) @variable)))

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

(import_spec path: (_) @import)

(comment) @comment
