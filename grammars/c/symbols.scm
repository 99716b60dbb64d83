(function_definition declarator: (_) @declarator) @function
(type_definition declarator: (_) @declarator) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @union
(enum_specifier name: (_) @name body: (_)) @enum
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
(translation_unit (declaration declarator: (init_declarator) @declarator) @variable)
(declaration
  declarator: [
    (function_declarator)
    (pointer_declarator declarator: (function_declarator))
  ] @declarator) @prototype

(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(call_expression
  function: (parenthesized_expression
    (pointer_expression argument: [(identifier) @call (field_expression field: (_) @call)])))

(preproc_include path: (_) @import)

(comment) @comment
