; Where two patterns find one name the wider wins, so a definition includes its decorators.
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @class
(decorated_definition (function_definition name: (_) @name)) @function
(decorated_definition (class_definition name: (_) @name)) @class
(module (expression_statement (assignment left: (identifier) @name)) @variable)

(call function: [(identifier) @call (attribute attribute: (_) @call)])
(decorator [(identifier) @call (attribute attribute: (_) @call)])
