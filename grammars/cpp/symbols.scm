; Members defined outside their class keep their qualified names, such as `A::f`.
(function_definition
  declarator: [
    (function_declarator) @declarator
    (pointer_declarator) @declarator
    (reference_declarator) @declarator
    (attributed_declarator) @declarator
    (parenthesized_declarator) @declarator
    (operator_cast "operator" @name)
    (qualified_identifier name: (operator_cast "operator" @name))
  ]) @function
(type_definition declarator: (_) @declarator) @type
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @concept
(class_specifier name: [(type_identifier) (qualified_identifier)] @name body: (_)) @class
(struct_specifier name: [(type_identifier) (qualified_identifier)] @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @union
(enum_specifier name: (_) @name body: (_)) @enum
(namespace_definition name: (_) @name) @namespace
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
(translation_unit (declaration declarator: (init_declarator) @declarator) @variable)
(declaration
  declarator: [
    (function_declarator)
    (pointer_declarator declarator: (function_declarator))
  ] @declarator) @prototype
(declaration_list (declaration declarator: (init_declarator) @declarator) @variable)

; The grammar reads `class EXPORTED A {}` as a function.
(function_definition type: (class_specifier) declarator: (identifier) @name) @class
(function_definition type: (struct_specifier) declarator: (identifier) @name) @struct

; A definition includes its `template <...>`, of which a member of a template may have two.
(template_declaration
  [
    (function_definition
      declarator: [(function_declarator) (pointer_declarator) (reference_declarator)] @declarator)
    (function_definition declarator: (operator_cast "operator" @name))
    (template_declaration
      (function_definition
        declarator: [(function_declarator) (pointer_declarator) (reference_declarator)] @declarator))
  ]) @function
(template_declaration (alias_declaration name: (_) @name)) @type
(template_declaration (concept_definition name: (_) @name)) @concept
(template_declaration
  (class_specifier
    name: [(type_identifier) @name (qualified_identifier) @name (template_type name: (_) @name)]
    body: (_))) @class
(template_declaration
  (struct_specifier
    name: [(type_identifier) @name (qualified_identifier) @name (template_type name: (_) @name)]
    body: (_))) @struct
(template_declaration (union_specifier name: (_) @name body: (_))) @union
(template_declaration (declaration declarator: (init_declarator) @declarator)) @variable

(call_expression
  function: [
    (identifier) @call
    (template_function name: (_) @call)
    (field_expression
      field: [
        (field_identifier) @call
        (destructor_name) @call
        (template_method name: (_) @call)
        (dependent_name (template_method name: (_) @call))
        (qualified_identifier name: (field_identifier) @call)
      ])
  ])
; Qualified names nest to the right, and a query cannot recurse: these reach `a::b::c::d::f()`.
(call_expression
  function: (qualified_identifier
    name: [
      (identifier) @call
      (template_function name: (_) @call)
      (dependent_name (template_function name: (_) @call))
      (qualified_identifier
        name: [
          (identifier) @call
          (template_function name: (_) @call)
          (qualified_identifier
            name: [
              (identifier) @call
              (template_function name: (_) @call)
              (qualified_identifier name: [(identifier) @call (template_function name: (_) @call)])
            ])
        ])
    ]))
(new_expression
  type: [
    (type_identifier) @call
    (template_type name: (_) @call)
    (qualified_identifier
      name: [
        (type_identifier) @call
        (template_type name: (_) @call)
        (qualified_identifier name: [(type_identifier) @call (template_type name: (_) @call)])
      ])
  ])
; `Point{1, 2}` and `Point p(1, 2);`
(compound_literal_expression
  type: [
    (type_identifier) @call
    (template_type name: (_) @call)
    (qualified_identifier name: [(type_identifier) @call (template_type name: (_) @call)])
  ])
(declaration
  type: [
    (type_identifier) @call
    (template_type name: (_) @call)
    (qualified_identifier name: [(type_identifier) @call (template_type name: (_) @call)])
  ]
  declarator: (init_declarator value: (argument_list)))

(preproc_include path: (_) @import)

(comment) @comment
