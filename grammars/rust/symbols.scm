(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @union
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(mod_item name: (_) @name body: (_)) @module
(macro_definition name: (_) @name) @macro
(const_item name: (_) @name) @variable
(static_item name: (_) @name) @variable
; An impl is named after its type, without path, arguments or `&`.
(impl_item
  type: [
    (type_identifier) @name
    (primitive_type) @name
    (scoped_type_identifier name: (_) @name)
    (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
    (reference_type
      type: [
        (type_identifier) @name
        (primitive_type) @name
        (array_type) @name
        (generic_type type: (_) @name)
      ])
    (dynamic_type trait: (_) @name)
    (array_type) @name
    (tuple_type) @name
    (unit_type) @name
    (pointer_type) @name
  ]) @impl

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

(use_declaration
  argument: [
    (identifier) @import
    (scoped_identifier) @import
    (use_as_clause path: (_) @import)
    (scoped_use_list path: (_) @import)
    (use_wildcard (_) @import)
  ])
(extern_crate_declaration name: (_) @import)
(mod_item name: (_) @import !body)

; `//!` speaks of what is around it, not of what follows.
[(line_comment !inner) (block_comment !inner)] @comment
(attribute_item) @attribute
