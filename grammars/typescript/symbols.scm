; inherits: ecmascript
(abstract_class_declaration name: (_) @name) @class
(abstract_method_signature name: (_) @name) @method
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @method
(interface_declaration name: (_) @name) @interface
(interface_body (method_signature name: (_) @name) @method)
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @namespace
(ambient_declaration (function_signature name: (_) @name)) @function

(call_expression
  function: (non_null_expression [(identifier) @call (member_expression property: (_) @call)]))
; The grammar reads `await f<T>()` as `(await f)<T>()`.
(call_expression
  function: (await_expression [(identifier) @call (member_expression property: (_) @call)]))

(import_require_clause source: (_) @import)
