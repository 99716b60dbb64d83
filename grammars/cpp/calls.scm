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
