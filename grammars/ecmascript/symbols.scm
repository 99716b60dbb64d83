; What JavaScript and TypeScript have in common.
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(export_statement (class_declaration name: (_) @name)) @class
(method_definition
  name: [
    (property_identifier) @name
    (private_property_identifier) @name
    (computed_property_name) @name
    (number) @name
    (string . (string_fragment) @name)
  ]) @method
(pair
  key: [(property_identifier) @name (string . (string_fragment) @name)]
  value: [(arrow_function) (function_expression) (generator_function)]) @method
(lexical_declaration
  (variable_declarator
    name: (identifier) @name
    value: [(arrow_function) (function_expression) (generator_function)])) @function
(variable_declaration
  (variable_declarator
    name: (identifier) @name
    value: [(arrow_function) (function_expression) (generator_function)])) @function
(lexical_declaration (variable_declarator name: (identifier) @name value: (class))) @class
(variable_declaration (variable_declarator name: (identifier) @name value: (class))) @class
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function) (function_expression !name) (generator_function !name)]) @function
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_property)
    property: (_) @name)
  right: [(arrow_function) (function_expression !name) (generator_function !name)]
  (#eq? @_property "prototype")) @method
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: (class !name)) @class
; `module.exports = function parse() {}` is known as parse.
(assignment_expression
  right: [(function_expression name: (_) @name) (generator_function name: (_) @name)]) @function
(assignment_expression right: (class name: (_) @name)) @class
(arguments (function_expression name: (_) @name) @function)
(return_statement (function_expression name: (_) @name) @function)
(parenthesized_expression (function_expression name: (_) @name) @function)
(program (lexical_declaration (variable_declarator name: (identifier) @name)) @variable)
(program (variable_declaration (variable_declarator name: (identifier) @name)) @variable)
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name)) @variable)
(export_statement (variable_declaration (variable_declarator name: (identifier) @name)) @variable)

(call_expression function: [(identifier) @call (member_expression property: (_) @call)])
(new_expression constructor: [(identifier) @call (member_expression property: (_) @call)])
(decorator [(identifier) @call (member_expression property: (_) @call)])

(import_statement source: (_) @import)
(export_statement source: (_) @import)
(call_expression
  function: [(identifier) (import)] @_function
  arguments: (arguments . (string) @import)
  (#any-of? @_function "require" "import"))

(comment) @comment
(decorator) @attribute
