; Where two patterns find one name the wider wins, so a definition includes its decorators.
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @class
(decorated_definition (function_definition name: (_) @name)) @function
(decorated_definition (class_definition name: (_) @name)) @class
(module (expression_statement (assignment left: (identifier) @name)) @variable)
(module
  (expression_statement
    (assignment left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name)])) @variable)

(call function: [(identifier) @call (attribute attribute: (_) @call)])
(decorator [(identifier) @call (attribute attribute: (_) @call)])

(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import)

(comment) @comment
(function_definition body: (block . (expression_statement . (string) @doc .)))
(class_definition body: (block . (expression_statement . (string) @doc .)))
