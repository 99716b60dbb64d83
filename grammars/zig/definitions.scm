(function_declaration name: (_) @name) @function
(test_declaration [(identifier) @name (string . (string_content) @name)]) @test
(variable_declaration . (identifier) @name (struct_declaration)) @struct
(variable_declaration . (identifier) @name (union_declaration)) @union
(variable_declaration . (identifier) @name (enum_declaration)) @enum
(variable_declaration . (identifier) @name [(opaque_declaration) (error_set_declaration)]) @type
(source_file (variable_declaration . (identifier) @name) @variable)
(struct_declaration (variable_declaration . (identifier) @name) @variable)
(union_declaration (variable_declaration . (identifier) @name) @variable)
(enum_declaration (variable_declaration . (identifier) @name) @variable)
