; A capture other than @name marks a definition and gives its kind. A @declarator stands for the
; name inside it, however many pointers, arrays and parentheses wrap that.
(function_definition declarator: (_) @declarator) @function
(type_definition declarator: (_) @declarator) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @union
(enum_specifier name: (_) @name body: (_)) @enum
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
(translation_unit (declaration declarator: (init_declarator) @declarator) @variable)

; Each @call is the called function's own name: the last part of `a.b.c()`.
(call_expression function: [(identifier) @call (field_expression field: (_) @call)])
(call_expression
  function: (parenthesized_expression
    (pointer_expression argument: [(identifier) @call (field_expression field: (_) @call)])))
