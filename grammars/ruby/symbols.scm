(method name: (_) @name) @method
(singleton_method name: (_) @name) @method
(alias name: (_) @name) @method
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @module
(assignment left: (constant) @name) @variable

; A name with no receiver and no arguments may be a variable. Alone as a statement, it seldom is.
(call method: [(identifier) (constant)] @call)
(body_statement (identifier) @call)
(block_body (identifier) @call)
(then (identifier) @call)
(else (identifier) @call)
(program (identifier) @call)
(if_modifier body: (identifier) @call)
(unless_modifier body: (identifier) @call)
; `Line.new` calls Line, as a constructor does elsewhere. A query cannot tell `new` from `parse`.
(call receiver: [(constant) @call (scope_resolution name: (_) @call)])

(call
  method: (identifier) @_method
  arguments: (argument_list (string) @import)
  (#any-of? @_method "require" "require_relative" "autoload"))

(comment) @comment
